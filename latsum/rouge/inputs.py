"""Checks of the arguments that scoring, labelling and pairing share."""

from collections.abc import Sequence

from latsum.errors import LatsumError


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
