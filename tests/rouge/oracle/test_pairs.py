import random

import pytest

from latsum.errors import LatsumError
from latsum.rouge.oracle.pairs import best_sources
from latsum.rouge.scores import MEASURES
from tests.rouge.naive import mean_f
from tests.rouge.random_text import sentence


@pytest.mark.parametrize("measures", [["rouge1"], ["rouge2"], ["rougeL"], MEASURES])
def test_against_brute_force(measures):
    rng = random.Random(0)
    documents = [[sentence(rng) for _ in range(rng.randint(1, 7))] for _ in range(80)]
    highlights = [[sentence(rng) for _ in range(rng.randint(0, 3))] for _ in documents]
    found = best_sources(documents, highlights, measures)
    for sentences, targets, sources in zip(documents, highlights, found, strict=True):
        for target, source in zip(targets, sources, strict=True):
            scores = [mean_f(candidate, [target], measures) for candidate in sentences]
            assert source == (scores.index(max(scores)), pytest.approx(float(max(scores))))


def test_ties_go_to_the_earliest_sentence():
    document = ["Rain fell.", "The pumps failed.", "The pump fails."]
    found = best_sources([document, []], [["the pump failed", "cats"], []], MEASURES)
    assert found == [[(1, pytest.approx(1)), (0, 0)], []]


def test_a_wrapped_sentence_is_one_sentence():
    assert best_sources([["c d\na b"]], [["a b c d"]], ["rougeL"]) == [[(0, 0.5)]]


def test_highlights_need_a_sentence():
    with pytest.raises(LatsumError, match="Row 2 has highlights but no sentences"):
        best_sources([["a"], []], [["a"], ["a"]], MEASURES)
