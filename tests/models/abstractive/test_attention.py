"""Worked examples. Two words are attended to, and a third is padding."""

from math import exp, log, tanh

import pytest
import torch

from latsum.models.abstractive.attention import (
    CoverageAttention,
    coverage_losses,
    past_context,
    temporal_attention,
)

MASK = torch.tensor([[True, True, False]])


def test_temporal_attention_divides_by_a_words_earlier_scores():
    exponentiated = torch.tensor([[[3.0, 1, 9], [3, 2, 9], [6, 1, 9]]])
    weights, sums = temporal_attention(exponentiated.log(), MASK, torch.zeros(1, 3))
    # 3 : 1, then 3/3 : 2/1, then 6/6 : 1/3.
    expected = [[3 / 4, 1 / 4, 0], [1 / 3, 2 / 3, 0], [3 / 4, 1 / 4, 0]]
    torch.testing.assert_close(weights[0], torch.tensor(expected))
    assert sums[0, :2].tolist() == pytest.approx([12, 4])


def test_temporal_attention_bears_huge_scores():
    scores = torch.tensor([[[1e4, -1e4, 0], [-1e4, 1e4, 0]]], requires_grad=True)
    weights, _ = temporal_attention(scores, MASK, torch.zeros(1, 3))
    weights[0, 1, 0].backward()
    assert weights[0].round().tolist() == [[1, 0, 0], [0, 1, 0]]
    assert scores.grad.isfinite().all()


def test_coverage_turns_attention_from_what_it_has_seen():
    attention = CoverageAttention(query_size=1, size=1).requires_grad_(False)
    for weights in attention.from_query.parameters():
        weights.zero_()
    attention.to_score.weight.fill_(log(3) / tanh(1))
    attention.from_coverage.fill_(-2)
    inputs = torch.zeros(1, 2, 1), torch.tensor([[[1.0], [0], [5]]]), MASK

    odds = exp(log(3) / tanh(1) * (tanh(1 - 2 * 3 / 4) - tanh(0 - 2 * 1 / 4)))
    assert odds == pytest.approx(1)
    with_coverage = attention(*inputs, torch.zeros(1, 3))[0]
    torch.testing.assert_close(with_coverage, torch.tensor([[0.75, 0.25, 0], [0.5, 0.5, 0]]))
    torch.testing.assert_close(attention(*inputs, None)[0], torch.tensor([[0.75, 0.25, 0]] * 2))


def test_the_coverage_loss_is_the_overlap_with_earlier_attention():
    attention = torch.tensor([[[0.8, 0.2, 0], [0.5, 0.3, 0.2], [0, 0.1, 0.9]]])
    assert coverage_losses(attention)[0].tolist() == pytest.approx([0, 0.5 + 0.2, 0.1 + 0.2])


def test_the_decoder_attends_only_to_its_earlier_states():
    states = torch.tensor([[[1.0, 0], [0, 1], [7, 7]]])
    queries = torch.tensor([[[5.0, 5], [5, 5], [log(3), 0]]])
    expected = torch.tensor([[[0, 0], [1, 0], [0.75, 0.25]]])
    torch.testing.assert_close(past_context(queries, states), expected)
