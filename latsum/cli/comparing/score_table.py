"""A table of per-document scores from any tool."""

import math
import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import numpy as np

from latsum.corpus.formats.rows import Table, find_columns, fold, is_empty
from latsum.corpus.formats.tables import read_whole_table
from latsum.errors import LatsumError
from latsum.rouge.scores import Floats

ID_NAME = re.compile(r"(?:.*[\W_])?(?:doc|g?u|uu)?id")
_NO_SCORE = re.compile(rf"{ID_NAME.pattern}|idx|index|seed|unnamed: \d+|__index.*|")
_NO_VALUE = frozenset(["", "na", "n/a", "#n/a", "nan", "<na>", "null", "none"])
_TRUTHS = {"true": 1.0, "false": 0.0}
_DECIMAL_COMMA = re.compile(r"[-+]?\d+,\d+(?:e[-+]?\d+)?")
_MAYBE_THOUSANDS = re.compile(r"[-+]?[1-9]\d{0,2},\d{3}")


@dataclass(frozen=True)
class ScoreTable:
    path: Path
    places: list[str]  # of each row, for messages
    cells: dict[str, list[str]]  # by column, as text

    def find(self, name: str) -> str | None:
        """The column as this file spells it."""
        names = list(self.cells)
        found = find_columns(names, [name], str(self.path))
        return names[found[name]] if found else None

    def require(self, name: str) -> str:
        if (found := self.find(name)) is None:
            raise LatsumError(
                f"{self.path} has no column {name!r}. Its columns are: {listed(self.cells)}."
            )
        return found

    @cached_property
    def score_columns(self) -> list[str]:
        names = (name for name in self.cells if not _NO_SCORE.fullmatch(fold(name)))
        return list(filter(self.is_numeric, names))

    def is_numeric(self, column: str) -> bool:
        """Mostly is enough, so that a stray word is reported and hides no column."""
        values = [cell for cell in self.cells[column] if fold(cell) not in _NO_VALUE]
        return 2 * sum(_number(cell) is not None for cell in values) >= len(values) > 0

    def numbers(self, column: str) -> Floats:
        """NaN where a cell is empty."""
        cells = self.cells[column]
        commas = [cell for cell in cells if "," in cell]
        if commas and all(map(_MAYBE_THOUSANDS.fullmatch, commas)):
            raise LatsumError(
                f"{self.path} has {commas[0]!r} in the column {column!r}, where the comma may mark "
                "decimals or thousands. Save it with a decimal point, and no other mark."
            )
        numbers = list(map(_number, cells))
        for place, cell, number in zip(self.places, cells, numbers, strict=True):
            if number is None or math.isinf(number):
                raise LatsumError(
                    f"{place}: the column {column!r} holds {cell[:60]!r} where a finite number is "
                    "needed. Mend it, or choose the columns with --column."
                )
        return np.array(numbers, float)


def open_table(path: Path, id_column: str, encoding: str) -> Table:
    with suppress(LatsumError):  # a known name shows the header below a spreadsheet's title
        return read_whole_table(path, [id_column], encoding=encoding)
    return read_whole_table(path, [], encoding=encoding)


def read_score_table(path: Path, table: Table) -> ScoreTable:
    named = [name for name in table.columns if name.strip()]
    find_columns(named, named, str(path))  # which refuses two of one name
    rows = {
        row.place: dict(_flat(zip(table.columns, row.values, strict=True)))
        for row in table.rows
        if not is_empty(row.values)
    }
    if not rows:
        raise LatsumError(f"{path} has no rows.")
    names = dict.fromkeys(name for row in rows.values() for name in row)
    cells = {name: [row.get(name, "") for row in rows.values()] for name in names}
    return ScoreTable(path, list(rows), cells)


def listed(names: Iterable[str]) -> str:
    return ", ".join(repr(name[:60]) for name in names) or "none"


def _flat(
    cells: Iterable[tuple[str, object]], within: Sequence[str] = ()
) -> Iterator[tuple[str, str]]:
    """`{"rouge1": {"f": 1}}` has the column `rouge1_f`."""
    for name, value in cells:
        if isinstance(value, dict) and len(within) < 3:
            yield from _flat(value.items(), [*within, name])
        else:
            # pandas and Excel turn the id 7 into 7.0.
            value = int(value) if isinstance(value, float) and value.is_integer() else value
            yield "_".join([*within, name]), "" if value is None else str(value).strip()


def _number(cell: str) -> float | None:
    if (text := fold(cell)) in _NO_VALUE:
        return math.nan
    if text in _TRUTHS:
        return _TRUTHS[text]
    text = text.removesuffix("%").replace("−", "-")
    try:
        return float(text.replace(",", ".") if _DECIMAL_COMMA.fullmatch(text) else text)
    except ValueError:
        return None
