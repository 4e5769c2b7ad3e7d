"""The compressor (Section 2.2): an attention sequence-to-sequence model from sentence to highlight.

The paper gives no settings. Ours has a BiLSTM encoder, an LSTM decoder and bilinear attention.
- The decoder meets the source only through attention. So it reads a highlight once, however many
  sentences that highlight is scored against.
- The softmax covers the commonest `output_words`. Rarer words share the unknown word's probability
  equally; if each had all of it, a highlight full of names would be likely after any sentence.
- With `copying`, which the paper lacks, a gate mixes the softmax with the attention weights.
"""

import math
from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from latsum.models.nn.batches import SentenceBatch, Sentences, by_length
from latsum.models.nn.beam_search import beam_search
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

    def attend(self, source: EncodedSentences, queries: Tensor) -> NextWord:
        """One row of `queries` may serve every row of `source`."""
        energies = (queries @ source.keys.mT).masked_fill(~source.mask[:, None], -math.inf)
        attention = energies.float().softmax(dim=-1)
        mixed = (self.from_decoder(queries) + attention @ source.values).tanh()
        gate = self.gate(mixed) if self.gate else torch.full_like(mixed[..., :1], math.inf)
        return NextWord.gated(self.output(self.dropout(mixed)), gate, attention)

    def log_likelihoods(self, source: EncodedSentences, targets: SentenceBatch) -> Tensor:
        """log p(target | source) for each row, END included."""
        queries, mask = self.read(targets)
        return (self.log_probabilities(source, queries, targets.words) * mask).sum(dim=1)

    def read(self, targets: SentenceBatch) -> tuple[Tensor, Tensor]:
        """The decoder's state before each target word, and the mask of real words."""
        queries, _ = self.decode(functional.pad(targets.words, (1, 0), value=START)[:, :-1])
        return queries, length_mask(targets.lengths, queries.size(1))

    def log_probabilities(self, source: EncodedSentences, queries: Tensor, words: Tensor) -> Tensor:
        following = self.attend(source, queries)
        return following.log_probabilities(words, source.words, len(self.vocabulary))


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


def _steps(model: Compressor, source: EncodedSentences) -> Steps:
    def decode(previous: Tensor, state: State) -> tuple[NextWord, State]:
        queries, state = model.decode(previous, state)
        return model.attend(source, queries), state

    return Steps(decode, (), Alphabet(source.words, model.output_size), banned=[START])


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
        outputs = beam_search(
            _steps(model, model.encode(sources.batch(rows, device)).select(hypotheses)),
            len(rows),
            beam_size=beam_size,
            min_length=min(min_words, max_words),
            max_length=max_words,
            device=device,
        )
        for row, tokens in zip(rows, outputs, strict=True):
            rewritten[row] = " ".join(spell(tokens, output_words, sentences[row]))
    return [rewritten[row] for row in range(len(sentences))]
