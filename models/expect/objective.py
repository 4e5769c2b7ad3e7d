"""How EXPECT starts, and what it learns: which stems and pairs a document's references hold."""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from latsum.models.expect.decoding import COUNTS, decode
from latsum.models.expect.features import Reading
from latsum.models.expect.lexicon import SENTENCE_END, Lexicon, stem_ids
from latsum.models.expect.model import Expect
from latsum.models.expect.network import Layout
from latsum.models.expect.settings import ExpectSettings
from latsum.models.extractive.choosing import Document, Length
from latsum.models.measures import measure_summaries
from latsum.models.nn.cooccurrence import cooccurrence_vectors
from latsum.rouge.terms import stemmer, words
from latsum.text.vocabulary import UNKNOWN, Vocabulary, commonest_words

# Of a document's summed losses, in the order of the network's outputs.
LOSS_WEIGHTS = {"stem_loss": 0.01, "pair_loss": 0.01, "sentence_loss": 0.025, "length_loss": 0.1}


class Example(NamedTuple):
    """A document and its references, as a lexicon encodes them, and the oracle's labels."""

    document: np.ndarray
    references: list[np.ndarray]
    labels: np.ndarray

    @classmethod
    def of(
        cls,
        lexicon: Lexicon,
        sentences: Sequence[str],
        references: Iterable[str],
        labels: list[bool],
    ) -> "Example":
        # ROUGE-2 counts pairs across a reference's lines, so it is read as one sentence.
        encoded = [lexicon.encode([reference.replace("\n", " ")]) for reference in references]
        return cls(lexicon.encode(sentences), encoded, np.array(labels[: len(sentences)]))

    @property
    def log_length(self) -> float:
        return float(np.log(np.mean([len(stem_ids(each)) for each in self.references]).clip(1)))


def targets(reading: Reading, examples: Sequence[Example]) -> list[np.ndarray]:
    """As the network's outputs. With several references, a target is the share that agree."""
    stems = np.zeros((len(reading.stems.sizes), COUNTS))
    pairs = np.zeros(len(reading.pairs.sizes))
    stem_keys, pair_keys = _keys(reading)
    stem_keys, pair_keys = stem_keys[reading.stems.firsts], pair_keys[reading.pairs.firsts]
    stem_owners = reading.documents.of_word[reading.stems.firsts]
    pair_owners = reading.documents.of_word[reading.pairs.firsts]
    for number, example in enumerate(examples):
        own_stems, own_pairs = stem_owners == number, pair_owners == number
        for reference in example.references:
            ids, share = stem_ids(reference), 1 / len(example.references)
            uses = _uses(stem_keys[own_stems], ids)
            stems[own_stems] += share * (uses[:, None] > np.arange(COUNTS))
            pairs[own_pairs] += share * (_uses(pair_keys[own_pairs], ids[:-1] << 32 | ids[1:]) > 0)
    labels = np.concatenate([example.labels for example in examples])
    return [stems, pairs, labels, np.array([example.log_length for example in examples])]


def _keys(reading: Reading) -> tuple[np.ndarray, np.ndarray]:
    ids = reading.stem_ids
    return ids, np.where(reading.has_next, ids << 32 | np.roll(ids, -1), -1)


def _uses(keys: np.ndarray, text: np.ndarray) -> np.ndarray:
    text = np.sort(text)
    return np.searchsorted(text, keys, "right") - np.searchsorted(text, keys)


class ForecastLikelihood:
    def __init__(
        self, model: Expect, examples: Sequence[Example], validate: Callable[[], dict[str, float]]
    ) -> None:
        self.module, self.examples, self.validate = model, examples, validate
        self.lengths = np.array([np.sum(each.document == SENTENCE_END) for each in examples])

    def batch(self, examples: np.ndarray) -> tuple[Layout, tuple[Tensor, ...]]:
        chosen = [self.examples[example] for example in examples]
        reading = Reading([example.document for example in chosen])
        wanted = [*targets(reading, chosen), reading.has_next[reading.pairs.firsts]]
        tensors = tuple(torch.from_numpy(each).float() for each in wanted)
        return self.module.network.lay_out(reading), tensors

    def loss(self, batch: tuple[Layout, tuple[Tensor, ...]]) -> tuple[Tensor, dict[str, float]]:
        layout, (*labels, log_lengths, is_pair) = batch
        outputs = self.module.network(layout)
        cross_entropy = functional.binary_cross_entropy_with_logits
        sums = [
            cross_entropy(log_odds, label, weight, reduction="sum")
            for log_odds, label, weight in zip(
                outputs[:3], labels, [None, is_pair, None], strict=True
            )
        ]
        sums.append(functional.mse_loss(outputs.log_lengths, log_lengths, reduction="sum"))
        parts = torch.stack(sums) / len(log_lengths)
        loss = (parts * parts.new_tensor(list(LOSS_WEIGHTS.values()))).sum()
        return loss, {"loss": loss.item(), **dict(zip(LOSS_WEIGHTS, parts.tolist(), strict=True))}


class DecodedValidation:
    """The ROUGE of the summaries that the model would really write."""

    def __init__(
        self, model: Expect, documents: Sequence[Document], references: Sequence[Sequence[str]]
    ) -> None:
        self.model, self.documents, self.references = model, documents, references
        self.encoded = [model.lexicon.encode(document.sentences) for document in documents]

    def __call__(self) -> dict[str, float]:
        model, documents = self.model, self.documents
        picks = [
            decode(forecast, document, Length(), model.settings, blocking=False)
            for forecast, document in zip(model.forecast(self.encoded), documents, strict=True)
        ]
        sentences = [document.sentences for document in documents]
        return measure_summaries(sentences, picks, self.references, model.language)


class StemCounts:
    """In how many of a corpus's documents each stem stands."""

    def __init__(self, documents: Iterable[Sequence[str]], language: str) -> None:
        self.documents, self.counts = 0, Counter[str]()
        for sentences in documents:
            self.documents += 1
            spellings = set(words(" ".join(sentences), language))
            self.counts.update(set(map(stemmer(language), spellings)))

    def shares(self, stems: Vocabulary) -> torch.Tensor:
        counts = {stems.find(stem): count for stem, count in self.counts.items()}
        rows = range(len(stems))
        return torch.tensor([(counts.get(row, 0) + 1) / (self.documents + 1) for row in rows])


def new_model(corpus: StemCounts, size: int, min_count: int, settings: ExpectSettings) -> Expect:
    stems = Vocabulary(commonest_words(corpus.counts, size, min_count))
    model = Expect(stems, settings)
    model.network.document_shares = corpus.shares(stems)
    return model


def extended_model(
    old: Expect, corpus: StemCounts, size: int, min_count: int, settings: ExpectSettings
) -> Expect:
    """Every old stem stays. A new one starts as the unknown word, which it was until now."""
    stems = old.vocabulary.extended(commonest_words(corpus.counts, size, min_count))
    rows = torch.arange(len(stems))
    rows[len(old.vocabulary) :] = UNKNOWN
    weights = old.network.state_dict()
    weights["embedding.table.weight"] = weights["embedding.table.weight"][rows]
    # A word that is rare in news can be in every one of these documents.
    weights["document_shares"] = (weights["document_shares"][rows] + corpus.shares(stems)) / 2
    model = Expect(stems, settings)
    model.network.load_state_dict(weights)
    return model


def adapt(model: Expect, examples: Sequence[Example], *, vectors: bool) -> None:
    """Set what can be counted and so need not be learnt: the usual length, and stem vectors."""
    network = model.network
    network.usual_log_length.fill_(float(np.mean([example.log_length for example in examples])))
    if vectors:
        texts = (stem_ids(text) for each in examples for text in (each.document, *each.references))
        network.embedding.start_from(
            cooccurrence_vectors(texts, *network.embedding.table.weight.shape)
        )
