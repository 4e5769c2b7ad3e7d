from itertools import product

import numpy as np
import pytest

from latsum.rouge import significance
from latsum.rouge.significance import holm, paired_gains


def equal_systems(random, documents, pairs):
    """Skewed scores with many ties, on documents that differ in difficulty, as ROUGE-2's are."""
    difficulty = random.beta(1, 6, (documents, pairs))
    a, b = (
        100 * random.binomial(20, difficulty) / random.integers(20, 40, difficulty.shape)
        for _ in "ab"
    )
    return a - b


@pytest.mark.parametrize("documents", [15, 300])
def test_equal_systems_are_told_apart_about_one_time_in_twenty(documents):
    gains = paired_gains(equal_systems(np.random.default_rng(documents), documents, 2000))
    assert np.mean([gain.p <= 0.05 for gain in gains]) == pytest.approx(0.05, abs=0.015)


def test_the_correction_keeps_a_whole_family_at_one_in_twenty(monkeypatch):
    monkeypatch.setattr(significance, "RESAMPLES", 1)
    random = np.random.default_rng(0)
    families = [paired_gains(equal_systems(random, 40, 9), seed) for seed in range(500)]
    assert np.mean([any(gain.p <= 0.05 for gain in family) for family in families]) > 0.3
    wrong = np.mean(
        [any(gain.verdict != "not significant" for gain in family) for family in families]
    )
    assert wrong == pytest.approx(0.05, abs=0.025)


def test_p_is_that_of_trying_every_sign():
    differences = np.array([3.0, -1, 4, 1, -5, 9, 2, 6, 0, 0.1])
    sums = abs(np.array(list(product([1, -1], repeat=10))) @ differences)
    exact = np.mean(sums >= abs(differences.sum()) - 1e-9)
    assert paired_gains(differences[:, None])[0].p == pytest.approx(exact, abs=0.012)


def test_a_real_gain_is_found_with_the_textbooks_interval():
    differences = np.random.default_rng(1).normal(1, 5, 2000)
    better, worse, same = paired_gains(np.stack([differences, -differences, 0 * differences], 1))
    assert [gain.verdict for gain in (better, worse, same)] == [
        "better",
        "worse",
        "not significant",
    ]
    half = 1.96 * differences.std() / 2000**0.5
    assert [better.low, better.high] == pytest.approx(
        differences.mean() + np.array([-half, half]), abs=0.03
    )
    assert same == (0, 0, 0, 1, 1)


def test_holms_worked_example():
    assert holm(np.array([0.01, 0.04, 0.03, 0.005])) == pytest.approx([0.03, 0.06, 0.06, 0.02])
    assert holm(np.array([0.6, 0.7])).tolist() == [1, 1]
