"""A model ready to train on a corpus: from nothing, or from another, with more stems."""

from collections import Counter
from collections.abc import Iterable, Sequence

import numpy as np
import torch

from latsum.models.company_vectors import company_vectors
from latsum.models.expect.lexicon import stem_ids
from latsum.models.expect.model import Expect
from latsum.models.expect.objective import Example
from latsum.models.expect.settings import ExpectSettings
from latsum.rouge.terms import stemmer, words
from latsum.text.vocabulary import UNKNOWN, Vocabulary, commonest_words


class StemCounts:
    """In how many of a corpus's documents each stem stands."""

    def __init__(self, documents: Iterable[Sequence[str]], language: str) -> None:
        self.documents, self.counts = 0, Counter[str]()
        for sentences in documents:
            self.documents += 1
            spellings = set(words(" ".join(sentences), language))
            self.counts.update(set(map(stemmer(language), spellings)))

    def shares(self, stems: Iterable[str]) -> torch.Tensor:
        return torch.tensor([(self.counts[stem] + 1) / (self.documents + 1) for stem in stems])


def new_model(corpus: StemCounts, size: int, min_count: int, settings: ExpectSettings) -> Expect:
    stems = commonest_words(corpus.counts, size, min_count)
    model = Expect(Vocabulary(stems), settings)
    model.network.document_shares = corpus.shares(stems)
    return model


def extended_model(
    old: Expect, corpus: StemCounts, size: int, min_count: int, settings: ExpectSettings
) -> Expect:
    """Every old stem stays. A new one starts as the unknown word, which it was until now."""
    known = set(old.vocabulary.words)
    new = [stem for stem in commonest_words(corpus.counts, size, min_count) if stem not in known]
    stems = [*old.vocabulary.words, *new]
    rows = torch.tensor([*range(len(known)), *[UNKNOWN] * len(new)])
    weights = old.network.state_dict()
    weights["embedding.table.weight"] = weights["embedding.table.weight"][rows]
    # A word that is rare in news can be in every one of these documents.
    weights["document_shares"] = (weights["document_shares"][rows] + corpus.shares(stems)) / 2
    model = Expect(Vocabulary(stems), settings)
    model.network.load_state_dict(weights)
    return model


def adapt(model: Expect, examples: Sequence[Example], *, vectors: bool) -> None:
    """Set what can be counted and so need not be learnt: the usual length, and stem vectors."""
    network = model.network
    network.usual_log_length.fill_(float(np.mean([example.log_length for example in examples])))
    if vectors:
        texts = (stem_ids(text) for each in examples for text in (each.document, *each.references))
        network.embedding.start_from(company_vectors(texts, *network.embedding.table.weight.shape))
