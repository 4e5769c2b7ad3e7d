"""What every engine returns."""

from dataclasses import dataclass
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray

Measure = Literal["rouge1", "rouge2", "rougeL"]
MEASURES: tuple[Measure, ...] = ("rouge1", "rouge2", "rougeL")
MEASURE_NAMES = ("ROUGE-1", "ROUGE-2", "ROUGE-L")
STATISTICS = ("precision", "recall", "f")

Floats = NDArray[np.float64]


@dataclass(frozen=True, eq=False)
class Scores:
    """The arrays run from 0 to 1; the methods give the 0 to 100 scale that papers print."""

    per_document: Floats  # [documents, MEASURES, STATISTICS]
    average: Floats  # [MEASURES, STATISTICS]
    interval: Floats  # [MEASURES, 2]: the 95% interval of F
    signature: str

    def columns(self) -> dict[str, Floats]:
        return as_columns(self.per_document)

    def report(self) -> dict[str, Any]:
        rows = zip(_percent(self.average).tolist(), _percent(self.interval).tolist(), strict=True)
        measures = [
            {"f": f, "low": low, "high": high, "precision": precision, "recall": recall}
            for (precision, recall, f), (low, high) in rows
        ]
        return {**dict(zip(MEASURES, measures, strict=True)), "signature": self.signature}


def as_columns(per_document: Floats) -> dict[str, Floats]:
    percent = _percent(per_document)
    return {
        f"{measure}_{statistic}": percent[:, m, s].copy()
        for m, measure in enumerate(MEASURES)
        for s, statistic in enumerate(STATISTICS)
    }


def _percent(values: Floats) -> Floats:
    return np.round(100 * values, 3)
