import pytest
import torch

from latsum.models.paper.reward import ScoreMatrices, summary_reward

THREE_BY_TWO = [[0.5, 0.1], [0.2, 0.4], [0.3, 0.0]]
TWO_BY_THREE = [[0.9, 0.3, 0.0], [0.1, 0.6, 0.3]]


@pytest.mark.parametrize(
    ("chosen", "precision", "recall"),
    [
        ([1, 0, 0], 0.5, (0.5 + 0.1) / 2),
        ([1, 1, 0], (0.5 + 0.4) / 2, (0.5 + 0.4) / 2),
        ([0, 1, 1], (0.4 + 0.3) / 2, (0.3 + 0.4) / 2),
        ([1, 0, 1], (0.5 + 0.3) / 2, (0.5 + 0.1) / 2),
        ([1, 1, 1], (0.5 + 0.4 + 0.3) / 3, (0.5 + 0.4) / 2),
        ([0, 0, 0], 0, 0),
    ],
)
@pytest.mark.parametrize("alpha", [0, 0.25, 1])
def test_a_worked_example_beside_a_document_of_another_shape(chosen, precision, recall, alpha):
    batch = ScoreMatrices([THREE_BY_TWO, TWO_BY_THREE]).batch([0, 1])
    rewards = summary_reward(batch, torch.tensor([[chosen], [[0.0, 1, 0]]]), alpha)
    assert rewards[0].item() == pytest.approx(alpha * precision + (1 - alpha) * recall)
    assert rewards[1].item() == pytest.approx(alpha * 0.6 + (1 - alpha) * (0.1 + 0.6 + 0.3) / 3)


def test_the_mean_reward_leaves_out_sentences_without_scores():
    matrices = ScoreMatrices([THREE_BY_TWO, TWO_BY_THREE])
    assert matrices.mean_reward([[0, 1], [0, 7]], alpha=1) == pytest.approx((0.45 + 0.9) / 2)
