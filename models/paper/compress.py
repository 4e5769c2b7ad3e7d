"""The compressor (Section 2.2): an attention sequence-to-sequence model from sentence to highlight.

The paper gives no settings. Ours has a BiLSTM encoder, an LSTM decoder and bilinear attention.

Departures:
- The decoder's LSTM is not fed its last attention. So it reads a highlight once, however many
  sentences that highlight is scored against. With `keeps_place`, `Place` makes up for this.
- The softmax covers the commonest `output_words`. Rarer words share the unknown word's probability
  equally; if each had all of it, a highlight full of names would be likely after any sentence.
- With `copying`, a gate mixes the softmax with the attention weights.
"""

import math
from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from latsum.models.nn.batches import SentenceBatch, Sentences, by_length
from latsum.models.nn.beam_search import Step, beam_search
from latsum.models.nn.copying import Alphabet, NextWord, State, Steps, spell
from latsum.models.nn.devices import device_of, prefetched
from latsum.models.nn.layers import (
    BiLSTM,
    Dropout,
    WordEmbedding,
    initialize_uniformly,
    length_mask,
)
from latsum.models.nn.storage import StoredModel
from latsum.models.paper.settings import CompressorSettings
from latsum.text.vocabulary import END, SPECIAL_WORDS, START, Vocabulary


class EncodedSentences(NamedTuple):
    words: Tensor  # [rows, words]
    mask: Tensor  # [rows, words]
    keys: Tensor  # [rows, words, hidden]
    values: Tensor  # [rows, words, hidden]

    def select(self, rows: Tensor) -> "EncodedSentences":
        return EncodedSentences(*(part[rows] for part in self))


class Place(nn.Module):
    """Tells the attention where the decoder stands in the source, from the words written so far."""

    def __init__(self) -> None:
        super().__init__()
        # They start as a plain rule, to go on from the last word and repeat none, and then train.
        self.after_last = nn.Parameter(torch.tensor([4.0, 2.0, 1.0]))  # by distance
        self.written = nn.Parameter(torch.tensor(-3.0))

    def forward(self, source: Tensor, previous: Tensor) -> Tensor:
        """From [..., words] and [..., steps] to energies, [..., steps, words]."""
        is_last = previous[..., None] == functional.pad(source, (1, 0), value=START)[..., None, :]
        is_last = is_last.float()
        places = torch.arange(source.size(-1) + 1, device=source.device)
        distances = places[None, 1:] - places[:, None]
        steps = sum(bonus * (distances == far) for far, bonus in enumerate(self.after_last, 1))
        return is_last @ steps + self.written * is_last[..., 1:].cumsum(dim=-2).clamp_max(1)


class Compressor(StoredModel):
    architecture = "compressor"
    settings_type = CompressorSettings
    settings: CompressorSettings
    spells_words = True

    def __init__(self, vocabulary: Vocabulary, settings: CompressorSettings) -> None:
        super().__init__(vocabulary, settings)
        hidden = settings.hidden_size
        self.output_size = min(len(SPECIAL_WORDS) + settings.output_words, len(vocabulary))
        self.embedding = WordEmbedding(len(vocabulary), settings.embedding_size, word_dropout=0)
        self.encoder = BiLSTM(settings.embedding_size, hidden)
        self.to_keys = nn.Linear(2 * hidden, hidden, bias=False)
        self.to_values = nn.Linear(2 * hidden, hidden, bias=False)
        self.decoder = nn.LSTM(settings.embedding_size, hidden, batch_first=True)
        self.from_decoder = nn.Linear(hidden, hidden)
        self.output = nn.Linear(hidden, self.output_size)
        self.gate = nn.Linear(hidden, 1) if settings.copying else None
        self.place = Place() if settings.keeps_place else None
        self.dropout = Dropout(settings.dropout)
        initialize_uniformly(self)

    def sources(self, sentences: Iterable[str]) -> Sentences:
        return Sentences(self.vocabulary, self.settings.max_source_words, sentences)

    def targets(self, sentences: Iterable[str]) -> Sentences:
        return Sentences(self.vocabulary, self.settings.max_target_words, sentences, ending=[END])

    def encode(self, sources: SentenceBatch) -> EncodedSentences:
        states = self.encoder(self.dropout(self.embedding(sources.words)), sources.lengths)
        return EncodedSentences(
            sources.words,
            length_mask(sources.lengths, states.size(1)),
            self.to_keys(states),
            self.to_values(states),
        )

    def decode(self, previous: Tensor, state: State = ()) -> tuple[Tensor, State]:
        """The decoder's states, [rows, steps, hidden], after each of the `previous` words."""
        before = tuple(part[None] for part in state) or None
        queries, after = self.decoder(self.dropout(self.embedding(previous)), before)
        return queries, tuple(part[0] for part in after)

    def place_energies(self, source: Tensor, previous: Tensor) -> Tensor:
        if self.place:
            return self.place.forward(source, previous)
        return torch.zeros_like(source[..., None, :] + previous[..., None], dtype=torch.float)

    def attend(self, source: EncodedSentences, queries: Tensor, place: Tensor) -> NextWord:
        """One row of `queries` may serve every row of `source`."""
        energies = (queries @ source.keys.mT).float() + place
        attention = energies.masked_fill(~source.mask[:, None], -math.inf).softmax(dim=-1)
        mixed = (self.from_decoder(queries) + attention @ source.values).tanh()
        gate = self.gate(mixed) if self.gate else torch.full_like(mixed[..., :1], math.inf)
        return NextWord.gated(self.output(self.dropout(mixed)), gate, attention)

    def log_likelihoods(self, source: EncodedSentences, targets: SentenceBatch) -> Tensor:
        """log p(target | source) for each row, END included."""
        queries, mask = self.read(targets)
        place = self.place_energies(source.words, previous_words(targets.words))
        return (self.log_probabilities(source, queries, place, targets.words) * mask).sum(dim=1)

    def read(self, targets: SentenceBatch) -> tuple[Tensor, Tensor]:
        """The decoder's state before each target word, and the mask of real words."""
        queries, _ = self.decode(previous_words(targets.words))
        return queries, length_mask(targets.lengths, queries.size(1))

    def log_probabilities(
        self, source: EncodedSentences, queries: Tensor, place: Tensor, words: Tensor
    ) -> Tensor:
        following = self.attend(source, queries, place)
        return following.log_probabilities(words, source.words, len(self.vocabulary))


def previous_words(targets: Tensor) -> Tensor:
    return functional.pad(targets, (1, 0), value=START)[:, :-1]


class PairBatch(NamedTuple):
    sources: SentenceBatch
    targets: SentenceBatch


class Pairs(NamedTuple):
    sources: Sentences
    targets: Sentences

    def batch(self, rows: np.ndarray) -> PairBatch:
        return PairBatch(self.sources.batch(rows), self.targets.batch(rows))


class PairLikelihood:
    """The compressor's objective: nats per target token."""

    def __init__(self, model: Compressor, training: Pairs, validation: Pairs) -> None:
        self.module, self.training, self.validation = model, training, validation
        self.lengths = training.sources.ids.lengths()

    def batch(self, examples: np.ndarray) -> PairBatch:
        return self.training.batch(examples)

    def loss(self, batch: PairBatch) -> tuple[Tensor, dict[str, float]]:
        nats, tokens = self._nats(batch)
        loss = nats / tokens
        return loss, {"loss": loss.item()}

    def validate(self) -> dict[str, float]:
        rows = by_length(self.validation.sources.ids.lengths(), 128)
        batches = prefetched(self.validation.batch, rows, device_of(self.module))
        nats, tokens = zip(*map(self._nats, batches), strict=True)
        loss = float(sum(nats) / sum(tokens))
        return {"validation_loss": loss, "validation_score": -loss}

    def _nats(self, batch: PairBatch) -> tuple[Tensor, Tensor]:
        source, targets = self.module.encode(batch.sources), batch.targets
        return -self.module.log_likelihoods(source, targets).sum(), targets.lengths.sum()


def _steps(model: Compressor, source: EncodedSentences, min_words: int) -> Step:
    def decode(previous: Tensor, state: State) -> tuple[NextWord, State]:
        written = torch.cat([state[0], previous], dim=1)
        queries, memory = model.decode(previous, state[1:])
        place = model.place_energies(source.words, written)[:, -1:]
        return model.attend(source, queries, place), (written, *memory)

    alphabet = Alphabet(source.words, model.output_size)
    steps = Steps(decode, (source.words[:, :0],), alphabet, banned=[START])
    longest = source.mask.sum(dim=1)  # a compression is never longer than its source

    def within_lengths(tokens: Tensor, parents: Tensor) -> Tensor:
        length = steps.state[0].size(1)
        scores = steps(tokens, parents)
        ending = scores[:, END].masked_fill(length < longest.clamp_max(min_words), -math.inf)
        scores.masked_fill_((length >= longest)[:, None], -math.inf)
        scores[:, END] = ending
        return scores

    return within_lengths


@torch.no_grad()
def rewrite(
    model: Compressor, sentences: Sequence[str], *, beam_size: int, min_words: int
) -> list[str]:
    device, sources = device_of(model), model.sources(sentences)
    output_words = model.vocabulary.words[: model.output_size]
    max_words = model.settings.max_target_words
    rewritten = {}
    for rows in by_length(sources.ids.lengths(), 32):
        hypotheses = torch.arange(len(rows), device=device).repeat_interleave(beam_size)
        source = model.encode(sources.batch(rows, device)).select(hypotheses)
        outputs = beam_search(
            _steps(model, source, min(min_words, max_words)),
            len(rows),
            beam_size=beam_size,
            min_length=0,
            max_length=max_words,
            device=device,
        )
        for row, tokens in zip(rows, outputs, strict=True):
            rewritten[row] = " ".join(spell(tokens, output_words, sentences[row]))
    return [rewritten[row] for row in range(len(sentences))]
