"""What every engine takes and returns, and the script's way to divide and round."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray

from latsum.errors import LatsumError

Measure = Literal["rouge1", "rouge2", "rougeL"]
MEASURES: tuple[Measure, ...] = ("rouge1", "rouge2", "rougeL")
MEASURE_NAMES = ("ROUGE-1", "ROUGE-2", "ROUGE-L")
STATISTICS = ("precision", "recall", "f")

Floats = NDArray[np.float64]


@dataclass(frozen=True)
class Prepared:
    """One system's rows as an engine takes them, less those that have no reference."""

    ids: list[str]
    summaries: list[str]
    references: list[list[str]]
    language: str
    kept: list[bool]  # for each row that was given
    steps: list[str]  # what was done, for the signature

    def for_every_row(self, scores: Floats) -> Floats:
        """The kept rows' scores in their places, with NaN between them."""
        spread = np.full((len(self.kept), *scores.shape[1:]), np.nan)
        spread[np.array(self.kept, bool)] = scores
        return spread


@dataclass(frozen=True, eq=False)
class Scores:
    """The arrays run from 0 to 1; the methods give the 0 to 100 scale that papers print."""

    per_document: Floats  # [documents, MEASURES, STATISTICS]
    average: Floats  # [MEASURES, STATISTICS]
    interval: Floats  # [MEASURES, 2]: the 95% interval of F
    signature: str

    def columns(self) -> dict[str, Floats]:
        return as_columns(self.per_document)

    def report(self, steps: Sequence[str] = ()) -> dict[str, Any]:
        rows = zip(_percent(self.average).tolist(), _percent(self.interval).tolist(), strict=True)
        measures = [
            {"f": f, "low": low, "high": high, "precision": precision, "recall": recall}
            for (precision, recall, f), (low, high) in rows
        ]
        signature = "|".join([self.signature, *steps])
        return {**dict(zip(MEASURES, measures, strict=True)), "signature": signature}


def as_columns(per_document: Floats) -> dict[str, Floats]:
    percent = _percent(per_document)
    return {
        f"{measure}_{statistic}": percent[:, m, s].copy()
        for m, measure in enumerate(MEASURES)
        for s, statistic in enumerate(STATISTICS)
    }


def _percent(values: Floats) -> Floats:
    return np.round(100 * values, 3)


def ratio(numerator: NDArray[Any], denominator: NDArray[Any]) -> Floats:
    """The quotient, or 0 where the denominator is 0."""
    quotient = np.zeros(numerator.shape)
    np.divide(numerator, denominator, out=quotient, where=denominator > 0)
    return quotient


def five_decimals(values: Floats) -> Floats:
    """The values as `sprintf("%.5f")` prints them."""
    scaled = values * 1e5
    rounded = np.rint(scaled) / 1e5
    # Scaling can push a value across a half. Python's `round` is exact there, but slow.
    near_half = np.abs(scaled % 1 - 0.5) < 1e-6
    rounded[near_half] = [round(value, 5) for value in values[near_half].tolist()]
    return rounded


def check_lists(count: int, lists: Sequence[Sequence[str]], noun: str) -> None:
    """Require a list of texts for each of `count` rows."""
    if len(lists) != count:
        raise LatsumError(f"There are {count:,} rows but {noun} for {len(lists):,}. Pair them up.")
    for row, texts in enumerate(lists, 1):
        if isinstance(texts, str):  # it would pass as a list of one-letter texts
            raise LatsumError(f"The {noun} of row {row} are one string. Give a list of strings.")


def check_references(count: int, references: Sequence[Sequence[str]]) -> None:
    check_lists(count, references, "references")
    for row, texts in enumerate(references, 1):
        if len(texts) == 0:
            raise LatsumError(f"Row {row} has no reference. Give it one, or leave the row out.")


def measure_weights(measures: Sequence[str], known: Sequence[str]) -> list[float]:
    """The weight of each known measure in the mean of the chosen ones."""
    if not measures or not set(measures) <= set(known):
        raise LatsumError(f"Cannot use the measures {measures}. Choose from {', '.join(known)}.")
    return [measures.count(measure) / len(measures) for measure in known]
