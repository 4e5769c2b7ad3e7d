"""What every engine takes and returns, and the script's way to divide and round."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray

from latsum.errors import LatsumError

Measure = Literal["rouge1", "rouge2", "rougeL"]
MEASURES: tuple[Measure, ...] = ("rouge1", "rouge2", "rougeL")
MEASURE_NAMES = ("ROUGE-1", "ROUGE-2", "ROUGE-L")
# ROUGE-SU4 comes last in an array of scores, and only on request.
ALL_NAMES = dict(zip((*MEASURES, "rougeSU4"), (*MEASURE_NAMES, "ROUGE-SU4"), strict=True))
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
    # By row, the summary and then the references that foreign rows had before they were respelt.
    foreign: Mapping[int, list[str]] = field(default_factory=dict)

    def as_written(self) -> tuple[list[str], list[list[str]]]:
        summaries, references = list(self.summaries), list(self.references)
        for row, texts in self.foreign.items():
            summaries[row], *references[row] = texts
        return summaries, references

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
    interval: Floats  # [MEASURES, STATISTICS, 2]: the 95% intervals
    signature: str
    is_limited: bool = False  # at a fixed length, papers report recall

    def columns(self) -> dict[str, Floats]:
        return as_columns(self.per_document)

    def report(self, steps: Sequence[str] = ()) -> dict[str, Any]:
        rows = zip(_percent(self.average).tolist(), _percent(self.interval).tolist(), strict=True)
        measures = [
            {"f": f, "low": low, "high": high, "precision": precision, "recall": recall}
            | ({"recall_low": of_recall[0], "recall_high": of_recall[1]} if self.is_limited else {})
            for (precision, recall, f), (_, of_recall, (low, high)) in rows
        ]
        signature = "|".join([self.signature, *steps])
        return {**dict(zip(ALL_NAMES, measures, strict=False)), "signature": signature}


def as_columns(per_document: Floats) -> dict[str, Floats]:
    percent = _percent(per_document)
    return {
        f"{measure}_{statistic}": percent[:, m, s].copy()
        for m, measure in enumerate(list(ALL_NAMES)[: percent.shape[1]])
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
