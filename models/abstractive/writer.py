"""What every abstractive system is: an encoder, and a decoder that attends to it."""

from collections.abc import Iterable, Sequence
from typing import ClassVar, NamedTuple

import torch
from torch import Tensor, nn
from torch.nn import functional

from latsum.models.abstractive.settings import WriterSettings
from latsum.models.nn.batches import SentenceBatch, Sentences
from latsum.models.nn.copying import NextWord, State
from latsum.models.nn.layers import Bidirectional, BiLSTM, WordEmbedding, length_mask
from latsum.models.nn.storage import StoredModel
from latsum.text.vocabulary import END, SPECIAL_WORDS, START, Vocabulary

# The word that starts a summary starts each later sentence too, so ROUGE-L gets its lines.
NEW_SENTENCE = SPECIAL_WORDS[START]


class EncodedDocuments(NamedTuple):
    """In a search, each document has several rows in a run, and they share its states and keys."""

    words: Tensor  # [rows, words]
    mask: Tensor  # [rows, words]
    states: Tensor  # [documents, words, 2 encoder]
    keys: Tensor  # [documents, words, decoder or attention]

    def scores(self, queries: Tensor) -> Tensor:
        """Each query's product with each key, [rows, steps, words]."""
        return shared_product(queries, self.keys.mT)

    def context(self, attention: Tensor) -> Tensor:
        return shared_product(attention, self.states)


def shared_product(rows: Tensor, matrices: Tensor) -> Tensor:
    """[rows, steps, n] times each row's document's matrix, [documents, n, m]."""
    return (rows.reshape(len(matrices), -1, rows.size(2)) @ matrices).view(*rows.shape[:2], -1)


class Decoded(NamedTuple):
    following: NextWord
    attention: Tensor  # [rows, steps, source words]
    state: State


class Writer(StoredModel):
    settings_type: ClassVar[type[WriterSettings]] = WriterSettings
    settings: WriterSettings
    spells_words = True
    encoder_layer: ClassVar[type[Bidirectional]] = BiLSTM
    blocks_trigrams: ClassVar[bool] = False
    to_keys: nn.Linear  # what attention needs of each source word, worked out once

    def __init__(self, vocabulary: Vocabulary, settings: WriterSettings) -> None:
        super().__init__(vocabulary, settings)
        self.output_size = min(len(SPECIAL_WORDS) + settings.output_words, len(vocabulary))
        self.context_size = 2 * settings.encoder_size
        self.embedding = WordEmbedding(len(vocabulary), settings.embedding_size, word_dropout=0)
        self.encoder = self.encoder_layer(settings.embedding_size, settings.encoder_size)
        self.bridge = nn.Linear(self.context_size, settings.decoder_size)

    def first_state(self, source: EncodedDocuments, hidden: Tensor) -> State:
        raise NotImplementedError

    def decode(self, source: EncodedDocuments, previous: Tensor, state: State) -> Decoded:
        """What follows each of the `previous` words, [rows, steps]: all at once, or one a call."""
        raise NotImplementedError

    def encode(self, sources: SentenceBatch) -> tuple[EncodedDocuments, State]:
        words, lengths = sources
        states = self.encoder(self.embedding(words), lengths)
        source = EncodedDocuments(
            words, length_mask(lengths, words.size(1)), states, self.to_keys(states)
        )
        forwards, backwards = states.chunk(2, dim=-1)
        rows = torch.arange(len(words), device=words.device)
        last_states = torch.cat([forwards[rows, lengths - 1], backwards[:, 0]], dim=-1)
        return source, self.first_state(source, self.bridge(last_states).tanh())

    def log_probabilities(
        self, source: EncodedDocuments, decoded: Decoded, words: Tensor
    ) -> Tensor:
        return decoded.following.log_probabilities(words, source.words, len(self.vocabulary))

    def source_text(self, sentences: Sequence[str]) -> str:
        """As much of a document as the model reads."""
        limit = self.settings.max_source_words
        return " ".join(" ".join(sentences).split(maxsplit=limit)[:limit])

    def sources(self, texts: Iterable[str]) -> Sentences:
        return Sentences(self.vocabulary, self.settings.max_source_words, texts)

    def targets(self, summaries: Iterable[str]) -> Sentences:
        """A summary that is cut short has no END, since it did not end there."""
        end = SPECIAL_WORDS[END]
        texts = (f"{summary} {end}".replace("\n", f" {NEW_SENTENCE} ") for summary in summaries)
        return Sentences(self.vocabulary, self.settings.max_target_words, texts)


def shifted(words: Tensor) -> Tensor:
    """The word before each word of a summary."""
    return functional.pad(words, (1, 0), value=START)[:, :-1]


def run_lstm(
    lstm: nn.LSTM, inputs: Tensor, hidden: Tensor, cell: Tensor
) -> tuple[Tensor, Tensor, Tensor]:
    """Every step's output, and the last hidden state and cell, all with their rows first."""
    outputs, (hidden, cell) = lstm(inputs, (hidden[None], cell[None]))
    return outputs, hidden[0], cell[0]
