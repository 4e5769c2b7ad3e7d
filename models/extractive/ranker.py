"""What the extractors that give each sentence a probability share."""

from collections.abc import Callable

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from latsum.models.extractive.sentence_encoders import RankerBatch, RankerInput, sentence_mask
from latsum.models.nn.batches import DocumentBatch, Ragged, by_length
from latsum.models.nn.devices import device_of
from latsum.models.nn.storage import StoredModel
from latsum.models.settings import RankerSettings


class SentenceRanker(StoredModel):
    settings: RankerSettings

    def forward(self, batch: DocumentBatch) -> Tensor:
        """The log odds that each sentence belongs in the summary, [documents, sentences]."""
        raise NotImplementedError

    def cross_entropy(self, batch: RankerBatch, labels: Tensor) -> Tensor:
        """The negative log-likelihood of each document's labels."""
        likelihoods = label_log_probabilities(self(batch), labels.float())
        return -(likelihoods * sentence_mask(batch)).sum(dim=1)

    def batch_probabilities(self, batch: RankerBatch) -> Tensor:
        return probability(self(batch))

    @torch.no_grad()
    def probabilities(self, documents: RankerInput, batch_size: int = 64) -> list[np.ndarray]:
        """p(True) for every sentence of every document."""
        found = {}
        for rows in by_length(documents.lengths, batch_size):
            table = self.batch_probabilities(documents.batch(rows, device_of(self)))
            for row, scores in zip(rows, table.cpu().numpy(), strict=True):
                found[row] = scores[: documents.lengths[row]]
        return [found[row] for row in range(len(documents))]


def probability(log_odds: Tensor) -> Tensor:
    # Doubles keep confident sentences apart, where floats would tie at 1.
    return log_odds.double().sigmoid()


def label_log_probabilities(log_odds: Tensor, labels: Tensor) -> Tensor:
    return -functional.binary_cross_entropy_with_logits(log_odds, labels, reduction="none")


class LabelLikelihood:
    """The objective of learning the oracle's labels: their negative log-likelihood."""

    def __init__(
        self,
        model: SentenceRanker,
        documents: RankerInput,
        labels: Ragged,
        validate: Callable[[], dict[str, float]],
    ) -> None:
        self.module, self.documents, self.labels = model, documents, labels
        self.lengths, self.validate = documents.lengths, validate

    def batch(self, examples: np.ndarray) -> tuple[RankerBatch, Tensor]:
        return self.documents.batch(examples), torch.from_numpy(self.labels.padded(examples)[0])

    def loss(self, batch: tuple[RankerBatch, Tensor]) -> tuple[Tensor, dict[str, float]]:
        loss = self.module.cross_entropy(*batch).mean()
        return loss, {"loss": loss.item()}
