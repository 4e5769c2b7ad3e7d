import math

import pytest
import torch

from latsum.models.nn.copying import NextWord


@pytest.mark.parametrize("precision", [torch.float32, torch.bfloat16, torch.float16])
@pytest.mark.parametrize("log_odds", [0, 6.25, 12, 30])
def test_a_word_that_must_be_copied_costs_the_gates_log_odds(precision, log_odds):
    gate = torch.full((1, 1, 1), log_odds, dtype=precision, requires_grad=True)
    logits = torch.tensor([[[0, -99, 0, 0]]], dtype=precision)  # never the unknown word
    name = torch.tensor([[1000]])
    following = NextWord.gated(logits, gate, torch.ones(1, 1, 1, dtype=precision))
    found = following.log_probabilities(name, name, vocabulary_size=9)
    found.sum().backward()
    assert found.item() == pytest.approx(-math.log1p(math.exp(log_odds)), abs=1e-5)
    assert gate.grad.item() == pytest.approx(-1 / (1 + math.exp(-log_odds)), abs=0.01)
