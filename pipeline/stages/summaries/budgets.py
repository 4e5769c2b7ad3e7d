"""The budgets of words at which the report plots each extractor, and on which documents."""

import math
from collections.abc import Iterable, Sequence
from statistics import median

from latsum.models.extractive.choosing import count_words

DOCUMENTS_PLOTTED = 500
_TIMES_A_REFERENCE = (0.5, 1, 1.5, 2, 3)


def budgets_around(references: Iterable[Sequence[str]]) -> list[int]:
    usual = median(count_words(text) for group in references for text in group)
    return [round(times * max(10, round(usual, -1))) for times in _TIMES_A_REFERENCE]


def spread(most: int, documents: int, start: int = 0) -> slice:
    """Rows from all through a split, since a corpus is often sorted by its source or date.

    They count from `start`, where a shard begins.
    """
    step = math.ceil(documents / most)
    return slice(-start % step, None, step)
