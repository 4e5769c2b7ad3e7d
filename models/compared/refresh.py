"""REFRESH (Narayan et al. 2018): rank sentences by reinforcing whole summaries' ROUGE.

The candidate summaries are found beforehand, by `latsum.rouge.candidates`.

Departures:
- The pipeline does not know which site a story is from. So one number of candidates is kept (the
  paper's 5 for CNN, 15 for DailyMail), and one summary length, `predict.sentences` (3 and 4).
- Word vectors start from counts of the training text, and not from word2vec.
- Dropout is added.
"""

from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor, nn

from latsum.models.extractive.ranker import SentenceRanker
from latsum.models.extractive.sentence_encoders import ConvolutionEncoder
from latsum.models.nn.batches import DocumentBatch, Documents, Ragged
from latsum.models.nn.layers import WordEmbedding, length_mask, reverse_rows
from latsum.models.settings import Convolutions, RankerSettings
from latsum.text.vocabulary import Vocabulary


class RefreshSettings(RankerSettings, Convolutions):
    pass


class Refresh(SentenceRanker):
    architecture = "refresh"
    settings_type = RefreshSettings

    def __init__(self, vocabulary: Vocabulary, settings: RefreshSettings) -> None:
        super().__init__(vocabulary, settings)
        embedding = WordEmbedding(len(vocabulary), settings.embedding_size, settings.word_dropout)
        self.sentence_encoder = ConvolutionEncoder(embedding, settings.filters, settings.dropout)
        sizes = self.sentence_encoder.size, settings.hidden_size
        self.document_encoder = nn.LSTM(*sizes, batch_first=True)
        self.extractor = nn.LSTM(*sizes, batch_first=True)
        self.output = nn.Linear(settings.hidden_size, 1)

    def forward(self, batch: DocumentBatch) -> Tensor:
        """The extractor starts from the state of an LSTM that has read the document backwards."""
        sentences = self.sentence_encoder.by_document(batch)
        backwards = nn.utils.rnn.pack_padded_sequence(
            reverse_rows(sentences, batch.lengths),
            batch.lengths.cpu(),
            batch_first=True,
            enforce_sorted=False,
        )
        states, _ = self.extractor(sentences, self.document_encoder(backwards)[1])
        log_odds: Tensor = self.output(states)[..., 0]
        return log_odds


class CandidateBatch(NamedTuple):
    documents: DocumentBatch
    labels: Tensor  # [documents, candidates, sentences]
    rewards: Tensor  # [documents, candidates]
    counts: Tensor  # [documents], of candidates


class RewardedCandidates:
    """REFRESH's objective: draw a candidate, and weigh its cross-entropy by its reward."""

    def __init__(
        self,
        model: SentenceRanker,
        documents: Documents,
        candidates: Iterable[tuple[Sequence[Sequence[int]], Sequence[float]]],
        validate: Callable[[], dict[str, float]],
    ) -> None:
        """`candidates` holds, for each document, its summaries' picks and their rewards."""
        self.module, self.documents = model, documents
        self.lengths, self.validate = documents.lengths, validate
        self.labels, self.rewards = Ragged("b"), Ragged("f")
        for length, (summaries, rewards) in zip(self.lengths, candidates, strict=True):
            self.labels.append([place in picks for picks in summaries for place in range(length)])
            self.rewards.append(rewards)

    def batch(self, examples: np.ndarray) -> CandidateBatch:
        rewards, counts = self.rewards.padded(examples)
        labels = np.zeros((*rewards.shape, self.lengths[examples].max()), np.int8)
        for table, example, count in zip(labels, examples, counts, strict=True):
            table[:count, : self.lengths[example]] = self.labels[example].reshape(count, -1)
        tensors = map(torch.from_numpy, (labels, rewards, counts))
        return CandidateBatch(self.documents.batch(examples), *tensors)

    def loss(self, batch: CandidateBatch) -> tuple[Tensor, dict[str, float]]:
        drawn = length_mask(batch.counts, batch.rewards.size(1)).float().multinomial(1)[:, 0]
        rows = torch.arange(len(drawn), device=drawn.device)
        cross_entropy = self.module.cross_entropy(batch.documents, batch.labels[rows, drawn])
        loss = (batch.rewards[rows, drawn] * cross_entropy).mean()
        return loss, {"loss": loss.item()}
