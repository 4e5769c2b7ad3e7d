"""Is a gain real? Paired tests over documents, corrected for the number of them."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from latsum.rouge.scores import Floats

FLIPS = 9999
RESAMPLES = 1000
LEVEL = 0.05
_CELLS_AT_ONCE = 2**21
_TOLERANCE = 1e-9  # equal sums can differ in their last bits


class Gain(NamedTuple):
    mean: float
    low: float  # a 95% interval for this gain alone, from the paired bootstrap
    high: float
    p: float  # two-sided, from the permutation test
    corrected_p: float  # by Holm's method, over all the gains of one call

    @property
    def verdict(self) -> str:
        if self.corrected_p > LEVEL:
            return "not significant"
        return "better" if self.mean > 0 else "worse"


def paired_gains(differences: Floats, seed: int = 0) -> list[Gain]:
    """One for each column of [documents, comparisons].

    If two systems are equally good, each document's difference could as well have the other sign.
    """
    random, count = np.random.default_rng(seed), len(differences)
    sums = differences.sum(axis=0)
    observed = abs(sums)
    as_large = np.zeros(len(observed))
    for draws in _portions(FLIPS, count):
        bits = np.unpackbits(random.integers(256, size=(draws, count // 8 + 1), dtype=np.uint8), 1)
        flipped = sums - 2 * (bits[:, :count] @ differences)
        as_large += (abs(flipped) >= observed - _TOLERANCE * (1 + observed)).sum(axis=0)
    p = (as_large + 1) / (FLIPS + 1)

    means = [
        np.bincount(random.integers(count, size=count), minlength=count) @ differences / count
        for _ in range(RESAMPLES)
    ]
    low, high = np.quantile(means, [LEVEL / 2, 1 - LEVEL / 2], axis=0)
    columns = np.stack([differences.mean(axis=0), low, high, p, holm(p)], axis=1)
    return [Gain(*row) for row in columns.tolist()]


def holm(p: Floats) -> Floats:
    """The smallest is multiplied by their number, the next by one less, and none overtakes."""
    order = np.argsort(p, kind="stable")
    corrected = np.empty_like(p)
    corrected[order] = np.maximum.accumulate(p[order] * np.arange(len(p), 0, -1))
    return corrected.clip(max=1)


def _portions(draws: int, documents: int) -> Iterator[int]:
    size = max(1, _CELLS_AT_ONCE // documents)
    return (min(size, draws - start) for start in range(0, draws, size))
