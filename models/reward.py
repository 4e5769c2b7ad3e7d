"""A summary's reward (Equations 5 to 7), from stored sentence-by-highlight scores."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor

from latsum.models.ragged import Ragged


class ScoreBatch(NamedTuple):
    scores: Tensor  # s_kl, [documents, sentences, highlights], zero at padding
    highlights: Tensor  # [documents], how many each has


def summary_reward(batch: ScoreBatch, chosen: Tensor, alpha: float) -> Tensor:
    """R for each sample of `chosen`, [documents, samples, sentences]. An empty one earns 0."""
    scores = batch.scores[:, None] * chosen[..., None]
    precision = scores.amax(dim=-1).sum(dim=-1) / chosen.sum(dim=-1).clamp_min(1)
    recall = scores.amax(dim=-2).sum(dim=-1) / batch.highlights[:, None]
    return alpha * precision + (1 - alpha) * recall


class ScoreMatrices:
    """Every document's s_kl, given as a list of scores for each sentence."""

    def __init__(self, matrices: Iterable[Sequence[Sequence[float]]]) -> None:
        self._flat = Ragged("f")
        self.sentences: list[int] = []
        for matrix in matrices:
            self._flat.append([score for sentence in matrix for score in sentence])
            self.sentences.append(len(matrix))

    def batch(self, rows: Iterable[int]) -> ScoreBatch:
        matrices = [self._flat[row].reshape(self.sentences[row], -1) for row in rows]
        shapes = np.array([matrix.shape for matrix in matrices])
        scores = np.zeros((len(matrices), *shapes.max(axis=0)), np.float32)
        for padded, matrix in zip(scores, matrices, strict=True):
            padded[: matrix.shape[0], : matrix.shape[1]] = matrix
        return ScoreBatch(torch.from_numpy(scores), torch.tensor(shapes[:, 1]))

    def mean_reward(self, picks: Sequence[Sequence[int]], alpha: float) -> float:
        """The mean R of one summary a document. Sentences without scores are left out."""
        total = 0.0
        for row, summary in enumerate(picks):
            chosen = torch.tensor(np.isin(np.arange(self.sentences[row]), summary))[None, None]
            total += summary_reward(self.batch([row]), chosen, alpha).item()
        return total / len(picks)
