"""What every measure takes and gives."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from latsum.rouge.scores import Floats

_RESAMPLES = 1000


class Texts(NamedTuple):
    """An entry for each row. A text has a sentence a line."""

    ids: Sequence[str]
    summaries: Sequence[str]
    references: Sequence[Sequence[str]]
    documents: Sequence[str] | None = None
    literal: bool = False  # the texts are as the user wrote them, and a measure keeps their layout


class Measure(ABC):
    """Making one loads its model, so that whatever is missing shows before any work."""

    signature: str

    def __init__(self, model: str, language: str, device: str) -> None:
        self.model, self.language, self.device = model, language, device

    @abstractmethod
    def score(self, texts: Texts) -> dict[str, Floats]:
        """Columns from 0 to 100. No row's score depends on the other rows, beyond rounding."""


def mean_with_interval(values: Floats, places: int = 3) -> dict[str, float]:
    """The plain mean, and its 95% interval from a seeded bootstrap. NaNs are left out."""
    known = values[~np.isnan(values)]
    random = np.random.default_rng(0)
    means = [random.choice(known, len(known)).mean() for _ in range(_RESAMPLES)]
    low, high = np.quantile(means, [0.025, 0.975])
    figures = {"mean": known.mean(), "low": low, "high": high}
    return {name: round(float(figure), places) for name, figure in figures.items()}
