"""CSV and TSV as spreadsheets save them: any common separator, and a title above the header."""

import csv
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, islice
from pathlib import Path

from latsum.corpus.decoding import open_text
from latsum.corpus.records import MAX_CHARACTERS
from latsum.corpus.rows import absent_columns, find_columns, require_columns
from latsum.errors import LatsumError

_SEPARATORS = ",;\t|"
_HEADER_WITHIN_LINES = 50
_QUOTING = 'Put a cell that holds a separator or a quote inside quotes, with each " doubled.'


@dataclass(frozen=True)
class _Header:
    line: int
    separator: str
    names: list[str]


def read_delimited(
    path: Path, required: Sequence[str], optional: Sequence[str], encoding: str
) -> Iterator[tuple[str, dict[str, object]]]:
    # The limit also stops an unclosed quote from swallowing a large file.
    csv.field_size_limit(MAX_CHARACTERS)
    with open_text(path, encoding) as file:
        opening = list(islice(file, _HEADER_WITHIN_LINES))
        header = _find_header(opening, required, path)
        positions = find_columns(header.names, [*required, *optional], str(path))
        for line, cells in _split_rows(chain(opening[header.line :], file), header, path):
            # Joining files with `cat` leaves the header in the middle.
            if cells == header.names or not any(cell.strip() for cell in cells):
                continue
            if len(cells) != len(header.names):
                raise LatsumError(
                    f"{path}, line {line}: the header has {len(header.names)} cells and this row "
                    f"has {len(cells)}. {_QUOTING} Remove any line that is not a row."
                )
            yield f"line {line}", {column: cells[i] for column, i in positions.items()}


def _find_header(opening: list[str], required: Sequence[str], path: Path) -> _Header:
    """The first line that names the required columns, with the separator under which it does."""
    candidates = [
        _Header(line, separator, _split_line(text, separator))
        for line, text in enumerate(opening, 1)
        for separator in _SEPARATORS
        if text.strip(_SEPARATORS + " \n")
    ]
    # Where no line has them all, the error lists the columns of the likeliest one.
    header = min(
        candidates,
        key=lambda h: (
            len(absent_columns(h.names, required)),
            sum(bool(name.strip()) for name in h.names) < min(2, len(set(required))),
            h.line,
            -len(h.names),
        ),
        default=_Header(0, ",", []),
    )
    require_columns(header.names, required, str(path))
    return header


def _split_line(text: str, separator: str) -> list[str]:
    return next(csv.reader([text[:MAX_CHARACTERS]], delimiter=separator, skipinitialspace=True))


def _split_rows(
    lines: Iterator[str], header: _Header, path: Path
) -> Iterator[tuple[int, list[str]]]:
    """Each row's cells, with the line on which it starts."""
    reader = csv.reader(lines, delimiter=header.separator, skipinitialspace=True, strict=True)
    line = header.line + 1
    try:
        for cells in reader:
            yield line, cells
            line = header.line + reader.line_num + 1
    except csv.Error as error:
        cause = "a quote is not closed, or text follows a closing quote"
        if "field limit" in str(error):
            cause = f"a cell passes the limit of {MAX_CHARACTERS:,} characters, or a quote is open"
        raise LatsumError(f"{path}, line {line}: {cause}. {_QUOTING}") from error
