from itertools import product

import pytest
import torch

from latsum.models.nn.beam_search import beam_search
from latsum.text.vocabulary import END, PAD, START, UNKNOWN

WORDS = (4, 5, 6)


class TrigramModel:
    """Each input has its own random table of the next token, given the last two."""

    def __init__(self, inputs, beam_size):
        logits = 2 * torch.randn(inputs, 7, 7, 7)
        logits[..., [PAD, UNKNOWN, START]] = -torch.inf
        self.tables = logits.log_softmax(dim=-1)
        self.inputs = torch.arange(inputs).repeat_interleave(beam_size)
        self.before = torch.full_like(self.inputs, START)

    def __call__(self, tokens, parents):
        before, self.before = self.before[parents], tokens
        return self.tables[self.inputs, before, tokens]

    def mean_score(self, row, words):
        path = [START, START, *words, END]
        steps = [self.tables[row, *path[i : i + 3]] for i in range(len(words) + 1)]
        return sum(steps) / len(steps)


def search(model, inputs, **limits):
    return beam_search(model, inputs, device=torch.device("cpu"), **limits)


@pytest.mark.parametrize("min_length", [0, 2, 3])
def test_a_wide_beam_equals_exhaustive_search(min_length):
    model = TrigramModel(inputs=9, beam_size=50)
    every = [list(words) for size in range(min_length, 4) for words in product(WORDS, repeat=size)]
    expected = [max(every, key=lambda words: model.mean_score(row, words)) for row in range(9)]
    assert search(model, 9, beam_size=50, min_length=min_length, max_length=3) == expected


def test_a_beam_of_one_is_greedy():
    model = TrigramModel(inputs=9, beam_size=1)
    for row, words in enumerate(search(model, 9, beam_size=1, min_length=0, max_length=5)):
        path = [START, START]
        while len(path) < 7 and (best := int(model.tables[row, *path[-2:]].argmax())) != END:
            path.append(best)
        assert words == path[2:]
