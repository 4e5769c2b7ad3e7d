"""Averages and intervals from the very resamples that ROUGE-1.5.5 draws."""

import numpy as np

from latsum.rouge.compiled import compiled, heed_signals
from latsum.rouge.scores import Floats, five_decimals

_RESAMPLES = 1000
_INTERVAL_RANKS = [25, 974]


def bootstrap(per_document: Floats) -> tuple[Floats, Floats]:
    """The mean of the resamples' means [measures, 3], and the 95% intervals [measures, 3, 2]."""
    count = len(per_document)
    order = sorted(range(count), key=lambda row: str(row + 1))  # the script sorts ids as text
    rows = per_document[order].reshape(count, -1)
    sums = np.zeros((_RESAMPLES, rows.shape[1]))
    _add_resamples(rows, sums)
    means = np.sort(sums / count, axis=0).reshape(_RESAMPLES, *per_document.shape[1:])
    # `cumsum` adds one by one, as the script does. `sum` may pair terms and move the last bit.
    average = np.cumsum(means, axis=0)[-1] / _RESAMPLES
    return five_decimals(average), five_decimals(np.moveaxis(means[_INTERVAL_RANKS], 0, -1))


@compiled
def _add_resamples(rows: Floats, sums: Floats) -> None:
    count, width = rows.shape
    steps = 0
    for seed in range(_RESAMPLES):
        steps = heed_signals(steps + rows.size)
        state = np.uint64((seed << 16) + 0x330E)  # Perl's `rand` is drand48
        for _ in range(count):
            state = (state * np.uint64(0x5DEECE66D) + np.uint64(0xB)) & np.uint64(2**48 - 1)
            row = int(count * (state / 2.0**48))
            for column in range(width):
                sums[seed, column] += rows[row, column]
