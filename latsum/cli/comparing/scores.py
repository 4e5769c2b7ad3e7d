"""Two tables of per-document scores, with their rows and their columns matched."""

import re
from collections.abc import Sequence

import numpy as np

from latsum.cli.comparing.pairing import USE_SHARED, Paired, shared_ids
from latsum.cli.comparing.score_table import ID_NAME, ScoreTable, listed
from latsum.corpus.formats.rows import fold
from latsum.errors import LatsumError
from latsum.rouge.scores import Floats

_PART_OF_F = re.compile(r"(.+)_(?:precision|recall)")
_SCALES_APART = 20  # no two systems' means differ by such a factor


def paired_tables(
    tables: Sequence[ScoreTable], id_column: str | None, asked: Sequence[str], *, may_differ: bool
) -> Paired:
    first, second = tables
    id_columns = _id_columns(tables, id_column)
    ids = list(map(_ids, tables, id_columns))
    if None in id_columns:
        _check_order(first, second, id_columns)
    shared, notes = shared_ids([table.path for table in tables], ids, may_differ=may_differ)
    if None in id_columns:
        notes.append("A row that has no id is paired by its number.")
    columns = _asked(first, second, asked) if asked else _found(first, second, id_columns, notes)

    positions = [{id_: row for row, id_ in enumerate(own)} for own in ids]
    orders = [[position[id_] for id_ in shared] for position in positions]
    paired = Paired({}, {}, notes)
    for label, names in columns.items():
        a, b = (
            t.numbers(name)[order] for t, name, order in zip(tables, names, orders, strict=True)
        )
        for table, own, other in ((first, a, b), (second, b, a)):
            if not may_differ and (lacks := np.isnan(own) & ~np.isnan(other)).any():
                raise LatsumError(
                    f"{table.path} has no {label!r} for {lacks.sum():,} rows that have one in the "
                    f"other file, such as {shared[lacks.argmax()]!r}. {USE_SHARED}"
                )
            if not asked and _is_on_a_smaller_scale(own, other):
                raise LatsumError(
                    f"{label!r} seems to run from 0 to 1 in {table.path}, and to 100 in the other "
                    "file. Bring them to one scale. If they have one, name it with --column."
                )
        if np.isnan(a - b).all():
            raise LatsumError(f"No row has {label!r} in both files.")
        paired.a[label], paired.b[label] = a, b
    return paired


def _id_columns(tables: Sequence[ScoreTable], given: str | None) -> list[str | None]:
    """Each file's: the given one, else `id`, else its only name like `doc_id`."""
    if given and not any(table.find(given) for table in tables):
        tables[0].require(given)
    columns = []
    for table in tables:
        found = table.find(given or "id") or table.find("id")
        alike = [name for name in table.cells if ID_NAME.fullmatch(fold(name))]
        if not found and len(alike) > 1:
            raise LatsumError(f"{table.path} has {listed(alike)}. Choose one with --id-column.")
        columns.append(found or (alike[0] if alike else given and table.require(given)))
    return columns


def _ids(table: ScoreTable, column: str | None) -> list[str]:
    if column is None:
        return [str(number) for number in range(1, len(table.places) + 1)]
    ids = table.cells[column]
    if "" in ids:
        raise LatsumError(
            f"{table.places[ids.index('')]} has no {column!r}. Give it one or, if it holds totals, "
            "remove it."
        )
    return [re.sub(r"\A(\d+)\.0\Z", r"\1", id_) for id_ in ids]


def _check_order(first: ScoreTable, second: ScoreTable, id_columns: Sequence[str | None]) -> None:
    """Pairing by number is wrong if the rows were reordered, or some are gone."""
    for name, cells in first.cells.items():
        others = second.cells.get(name, [])
        names_rows = len(set(cells)) == len(cells) and (
            not first.is_numeric(name) or all(map(str.isdigit, cells))
        )
        if names_rows and cells != others and set(cells) == set(others):
            raise LatsumError(
                f"The files have the same values of {name!r} in different orders, so their rows "
                "cannot be paired by number. Name the ids with --id-column."
            )
    if not any(id_columns) and len(first.places) != len(second.places):
        raise LatsumError(
            f"{first.path} has {len(first.places):,} rows and {second.path} has "
            f"{len(second.places):,}, and no ids to pair them by. See --id-column."
        )


def _asked(
    first: ScoreTable, second: ScoreTable, asked: Sequence[str]
) -> dict[str, tuple[str, str]]:
    """Each is `NAME`, or `A's name=B's name`."""
    columns = {}
    for label in asked:
        own, _, other = (label, "", "") if first.find(label) else label.partition("=")
        columns[label] = first.require(own), second.require(other or own)
    return columns


def _found(
    first: ScoreTable, second: ScoreTable, id_columns: Sequence[str | None], notes: list[str]
) -> dict[str, tuple[str, str]]:
    """The numeric columns of both. An F stands for its precision and recall."""
    a, b = (
        {fold(name): name for name in table.score_columns if name != ids}
        for table, ids in zip((first, second), id_columns, strict=True)
    )
    if not a.keys() & b.keys():
        raise LatsumError(
            f"The files share no column of numbers. {first.path} has {listed(a.values())}, and "
            f"{second.path} has {listed(b.values())}. Pair two with --column A_NAME=B_NAME."
        )
    for table, own, other in ((first, a, b), (second, b, a)):
        if alone := [name for key, name in own.items() if key not in other]:
            notes.append(f"Only {table.path} has numbers for {listed(alone)}.")
    shared = {key: (name, b[key]) for key, name in a.items() if key in b}
    return {
        names[0]: names
        for key, names in shared.items()
        if not ((part := _PART_OF_F.fullmatch(key)) and f"{part[1]}_f" in shared)
    }


def _is_on_a_smaller_scale(own: Floats, other: Floats) -> bool:
    own, other = (abs(values[~np.isnan(values)]) for values in (own, other))
    is_share = own.any() and own.max() <= 1
    return bool(is_share and (other > 1).any() and other.mean() > _SCALES_APART * own.mean())
