"""Two files' rows, paired by id."""

from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from latsum.errors import LatsumError
from latsum.rouge.scores import Floats

USE_SHARED = "To compare only the rows that both have, add --shared."


class Paired(NamedTuple):
    """By column, a score for each document in one order. NaN marks one that does not count."""

    a: dict[str, Floats]
    b: dict[str, Floats]
    notes: list[str]
    signature: str = ""


def shared_ids(
    files: Sequence[Path], ids: Sequence[Sequence[str]], *, may_differ: bool
) -> tuple[list[str], list[str]]:
    """The ids in an order that is neither file's, and notes on those that were left out."""
    for file, own in zip(files, ids, strict=True):
        ((id_, count),) = Counter(own).most_common(1)
        if count > 1:
            raise LatsumError(
                f"{file} has the id {id_!r} {count} times, so its rows cannot be paired."
            )
    shared, notes = set(ids[0]) & set(ids[1]), []
    rule = "Rows are paired by their id, or without one by their number."
    if not shared:
        raise LatsumError(
            f"The files share no id: {files[0]} starts with {ids[0][0]!r}, and {files[1]} with "
            f"{ids[1][0]!r}. {rule} See --id-column."
        )
    for file, other in zip(files, reversed(ids), strict=True):
        if missing := [id_ for id_ in other if id_ not in shared]:
            lack = (
                f"{file} lacks {len(missing):,} of the other file's rows, such as {missing[0]!r}."
            )
            if not may_differ:
                raise LatsumError(f"{lack} {rule} {USE_SHARED}")
            notes.append(f"{lack} They are left out.")
    return sorted(shared), notes
