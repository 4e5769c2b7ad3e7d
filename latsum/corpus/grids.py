"""What CSV and Excel share: a header that may have a title above it, and rows that may be empty."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

from latsum.corpus.rows import Request, Row, Table, absent_columns, require_columns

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
