"""SummaRuNNer (Nallapati et al. 2017): judge each sentence in turn, by named features.

Departures:
- Text is not anonymized, and word vectors start from counts and not from word2vec.
- A position's embedding and its weights are one learned number, which is all that they amount to.
- Dropout is added.
- A summary has `predict.sentences` sentences, and not a length chosen on validation.
"""

from typing import NamedTuple

import torch
from torch import Tensor, nn

from latsum.models.extractive.ranker import SentenceRanker
from latsum.models.extractive.sentence_encoders import RecurrentEncoder
from latsum.models.nn.batches import DocumentBatch
from latsum.models.nn.layers import BiGRU, WordEmbedding, masked_mean
from latsum.models.settings import RankerSettings
from latsum.text.vocabulary import Vocabulary

POSITIONS = 100  # later sentences share the last one
SEGMENTS = 10


class Encoded(NamedTuple):
    sentences: Tensor  # h, [documents, sentences, hidden]
    document: Tensor  # d, [documents, hidden]


class SummaRuNNer(SentenceRanker):
    architecture = "summarunner"
    settings_type = RankerSettings

    def __init__(self, vocabulary: Vocabulary, settings: RankerSettings) -> None:
        super().__init__(vocabulary, settings)
        hidden = settings.hidden_size
        embedding = WordEmbedding(len(vocabulary), settings.embedding_size, settings.word_dropout)
        self.word_layer = RecurrentEncoder(embedding, hidden, settings.dropout, BiGRU)
        self.sentence_layer = BiGRU(2 * hidden, hidden)
        self.to_sentence = nn.Linear(2 * hidden, hidden)
        self.to_document = nn.Linear(2 * hidden, hidden)
        self.content = nn.Linear(hidden, 1)
        self.salience = nn.Linear(hidden, hidden, bias=False)
        self.novelty = nn.Linear(hidden, hidden, bias=False)
        self.absolute_position = nn.Parameter(torch.zeros(POSITIONS))
        self.relative_position = nn.Parameter(torch.zeros(SEGMENTS))

    def forward(self, batch: DocumentBatch) -> Tensor:
        return self.judge(self.encode(batch), batch.lengths)

    def encode(self, batch: DocumentBatch) -> Encoded:
        states = self.sentence_layer(self.word_layer.by_document(batch), batch.lengths)
        document = self.to_document(masked_mean(states, batch.lengths))
        return Encoded(self.to_sentence(states).tanh(), document.tanh())

    def judge(self, encoded: Encoded, lengths: Tensor) -> Tensor:
        """Content + salience - repetition of the summary so far + position, as log odds."""
        sentences, document = encoded
        places = torch.arange(sentences.size(1), device=lengths.device)
        segments = places * SEGMENTS // lengths[:, None]
        alone = (
            self.content(sentences)[..., 0]
            + (sentences * self.salience(document)[:, None]).sum(dim=-1)
            + self.absolute_position[places.clamp_max(POSITIONS - 1)]
            + self.relative_position[segments.clamp_max(SEGMENTS - 1)]
        )
        summary, log_odds = torch.zeros_like(document), []
        for sentence, own in zip(sentences.unbind(1), alone.unbind(1), strict=True):
            log_odds.append(own - (sentence * self.novelty(summary.tanh())).sum(dim=-1))
            summary = summary + log_odds[-1].sigmoid()[:, None] * sentence
        return torch.stack(log_odds, dim=1)
