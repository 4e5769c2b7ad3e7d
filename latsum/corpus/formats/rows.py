"""A table's row, whatever the file's format, and how its header and columns are found."""

import math
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from latsum.corpus.formats.list_cells import as_list
from latsum.corpus.limits import MAX_CHARACTERS, too_long
from latsum.errors import LatsumError

if TYPE_CHECKING:
    import pyarrow as pa


@dataclass(frozen=True)
class Row:
    number: int  # from 1, not counting the header or rows that are left out
    place: str  # for messages, such as "train.csv, line 7"
    cells: dict[str, object]  # by the names that the caller asked for
    values: Sequence[object] = ()  # in a whole table, one for each of its columns

    def text(self, column: str) -> str:
        """The cell as text: empty if it is null or its column is absent."""
        return self._as_text(self.cells.get(column), column)

    def is_list(self, column: str) -> bool:
        return isinstance(self._listed(column), list)

    def document(self, column: str) -> str:
        """The cell as text, where a list of sentences becomes a sentence a line."""
        return self._as_lines(self._listed(column), column)

    def texts(self, column: str) -> list[str]:
        """Each item of a list cell, or any other cell as one item. An item may list sentences."""
        cell = self._listed(column)
        items = cell if isinstance(cell, list) else [cell]
        return [self._as_lines(item, column) for item in items]

    def _listed(self, column: str) -> object:
        """The cell, with a list that was saved as text made a list again."""
        cell = self.cells.get(column)
        return as_list(cell, f"{self.place}, column {column!r}") if isinstance(cell, str) else cell

    def _as_lines(self, cell: object, column: str) -> str:
        if isinstance(cell, list):
            sentences = (" ".join(self._as_text(item, column).split()) for item in cell)
            cell = "\n".join(filter(None, sentences))
        return self._as_text(cell, column)

    def _as_text(self, cell: object, column: str) -> str:
        if cell is None or (isinstance(cell, float) and math.isnan(cell)):
            return ""
        if isinstance(cell, list | tuple | dict | bytes):
            raise LatsumError(
                f"{self.place}: the column {column!r} holds a {type(cell).__name__} value where "
                "text is needed. Save it as one string, or name another column."
            )
        text = str(cell)
        if len(text) > MAX_CHARACTERS:
            raise too_long(f"{self.place}, column {column!r}")
        if 8 * text.count("\0") > len(text):  # a stray one, as PDFs leave, does no harm
            raise LatsumError(
                f"{self.place}: the column {column!r} is full of NUL characters, as UTF-16 is when "
                "it is read in another encoding. Read its source again, as UTF-16."
            )
        try:
            text.encode()
        except UnicodeEncodeError as error:  # JSON can spell half of a surrogate pair
            raise LatsumError(
                f"{self.place}: the column {column!r} holds {text[error.start]!a}, "
                "which is half of a character. Complete it or remove it."
            ) from error
        return text


@dataclass(frozen=True)
class Table:
    columns: list[str]  # as the file spells them; a spreadsheet's may be blank or repeated
    rows: Iterator[Row]
    schema: "pa.Schema | None" = None  # the columns' types, if the file is Parquet


@dataclass(frozen=True)
class Request:
    """What the reader of a format is asked for."""

    path: Path
    required: Sequence[str]
    optional: Sequence[str]
    encoding: str
    whole: bool  # every column and every row

    def positions(self, names: Sequence[str], place: str = "") -> dict[str, int]:
        return find_columns(names, [*self.required, *self.optional], place or str(self.path))


def fold(name: str) -> str:
    """A column's name without the letter case and outer spaces, which people vary."""
    return name.strip().casefold()


def find_columns(names: Sequence[str], wanted: Iterable[str], place: str) -> dict[str, int]:
    """The position of each wanted column that is among the names. An exact match wins."""
    found = {}
    for column in wanted:
        exact = [i for i, name in enumerate(names) if name == column]
        matches = exact or [i for i, name in enumerate(names) if fold(name) == fold(column)]
        if len(matches) > 1:
            raise LatsumError(
                f"{place} has {len(matches)} columns named {column!r}. Rename all but one."
            )
        if matches:
            found[column] = matches[0]
    return found


def absent_columns(names: Iterable[str], required: Iterable[str]) -> list[str]:
    present = {fold(name) for name in names}
    return [column for column in required if fold(column) not in present]


def require_columns(names: Sequence[str], required: Iterable[str], file: str) -> None:
    if not names:
        raise LatsumError(f"{file} has no rows.")
    if absent := absent_columns(names, required):
        listed = ", ".join(repr(name[:60]) for name in names)
        raise LatsumError(
            f"{file} has no column {' or '.join(map(repr, absent))}. Its columns are: {listed}."
        )


HEADER_WITHIN_LINES = 50


@dataclass(frozen=True)
class Header:
    line: int  # from 1
    names: list[str]
    separator: str = ""


def likeliest_header(candidates: Iterable[Header], required: Sequence[str]) -> Header:
    """The first line that names the required columns; failing that, the one to show in an error."""
    return min(
        candidates,
        key=lambda header: (
            len(absent_columns(header.names, required)),
            sum(bool(name.strip()) for name in header.names) < min(2, len(set(required))),
            header.line,
            -len(header.names),
        ),
        default=Header(0, []),
    )


def is_empty(cells: Iterable[object]) -> bool:
    return all(cell is None or (isinstance(cell, str) and not cell.strip()) for cell in cells)


def grid_table(
    request: Request, names: list[str], lines: Iterable[tuple[str, Sequence[object]]]
) -> Table:
    """`lines` are those below the header, as (place, a cell for each name)."""
    require_columns(names, request.required, str(request.path))
    positions = request.positions(names)

    def rows() -> Iterator[Row]:
        number = 0
        for place, cells in lines:
            # Joining files with `cat` leaves the header in the middle.
            if cells != names and (request.whole or not is_empty(cells)):
                number += 1
                named = {column: cells[i] for column, i in positions.items()}
                yield Row(number, f"{request.path}, {place}", named, cells)

    return Table(names, rows())
