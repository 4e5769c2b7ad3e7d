"""CSV and TSV as spreadsheets save them: any common separator, and a title above the header."""

import csv
import re
from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

from latsum.corpus.formats.decoding import open_text
from latsum.corpus.formats.rows import (
    HEADER_WITHIN_LINES,
    Header,
    Request,
    Table,
    grid_table,
    is_empty,
    likeliest_header,
)
from latsum.corpus.limits import MAX_CHARACTERS
from latsum.errors import LatsumError

_SEPARATORS = ",;\t|"
# Files with these separators are mostly written with no quoting, so a quote may be mere text.
_OFTEN_UNQUOTED = "\t|"
_CELL_WITH_DOUBLED_QUOTES = re.compile(r'"[^"]*+(?:""[^"]*+)++"')
_QUOTING = 'Put a cell that holds a separator or a quote inside quotes, with each " doubled.'


class _Row(NamedTuple):
    line: int
    last_line: int
    cells: list[str]


class _RowError(LatsumError):
    def __init__(self, request: Request, line: int, cause: str) -> None:
        super().__init__(f"{request.path}, line {line}: {cause}")
        self.line = line


def read_delimited(request: Request) -> Table:
    # The limit also stops an unclosed quote from swallowing a large file.
    csv.field_size_limit(MAX_CHARACTERS)
    # A header of one column fits every separator, and then the first one stands.
    separators = "\t,;|" if request.path.suffix.lower() == ".tsv" else _SEPARATORS
    with open_text(request.path, request.encoding) as file:
        candidates = (
            Header(line, _split_line(text, separator), separator)
            for line, text in enumerate(islice(file, HEADER_WITHIN_LINES), 1)
            for separator in separators
            if text.strip(_SEPARATORS + " \n")
        )
        header = likeliest_header(candidates, request.required)
    return grid_table(request, header.names, _lines_below(header, request))


def _split_line(text: str, separator: str) -> list[str]:
    return next(csv.reader([text[:MAX_CHARACTERS]], delimiter=separator, skipinitialspace=True))


def _lines_below(header: Header, request: Request) -> Iterator[tuple[str, list[str]]]:
    quoted = header.separator not in _OFTEN_UNQUOTED or _is_quoted(header, request)
    for row in _rows(header, request, quoted=quoted):
        yield f"line {row.line}", row.cells


def _is_quoted(header: Header, request: Request) -> bool:
    """Whether quotes enclose cells, judged by which reading gives every row the header's width."""
    quoted_error, joined = _try_reading(header, request, quoted=True)
    if not quoted_error and not joined:
        return True
    plain_error, _ = _try_reading(header, request, quoted=False)
    if quoted_error and plain_error:  # the reading that went further is the likelier one
        raise max(quoted_error, plain_error, key=lambda error: error.line)
    # With one column, any line passes for a row, so that proves nothing.
    if joined and not quoted_error and not plain_error and len(header.names) > 1:
        raise _RowError(
            request,
            joined.line,
            f"a quote opens a cell that runs to line {joined.last_line}, but each of those lines "
            "is also a whole row. If they are rows, put the cell that starts with the quote "
            'inside quotes, with each " doubled. If they are one cell, save the table as CSV.',
        )
    return not quoted_error


def _try_reading(
    header: Header, request: Request, *, quoted: bool
) -> tuple[_RowError | None, _Row | None]:
    """The fault that stops this reading, and its first row of several lines."""
    joined = None
    try:
        for row in _rows(header, request, quoted=quoted):
            joined = joined or (row if row.last_line > row.line else None)
    except _RowError as error:
        return error, joined
    return None, joined


def _rows(header: Header, request: Request, *, quoted: bool) -> Iterator[_Row]:
    width = len(header.names)
    for row in _split_rows(header, request, quoted=quoted):
        if len(row.cells) == width:
            yield row
        elif not is_empty(row.cells):
            raise _RowError(
                request,
                row.line,
                f"the header has {width} cells and this row has {len(row.cells)}. {_QUOTING} "
                "Remove any line that is not a row.",
            )
        elif width == 1:  # a blank line is how a spreadsheet saves the one empty cell
            yield row._replace(cells=[""])


def _split_rows(header: Header, request: Request, *, quoted: bool) -> Iterator[_Row]:
    with open_text(request.path, request.encoding) as file:
        reader = csv.reader(
            islice(file, header.line, None),
            delimiter=header.separator,
            quoting=csv.QUOTE_MINIMAL if quoted else csv.QUOTE_NONE,
            skipinitialspace=True,
            strict=True,
        )
        line = header.line + 1
        try:
            for cells in reader:
                last_line = header.line + reader.line_num
                yield _Row(line, last_line, cells if quoted else list(map(_undoubled, cells)))
                line = last_line + 1
        except csv.Error as error:
            cause = "a quote is not closed, or text follows a closing quote"
            if "field limit" in str(error):
                limit = f"{MAX_CHARACTERS:,} characters"
                cause = f"a cell passes the limit of {limit}, or a quote is open"
            raise _RowError(request, line, f"{cause}. {_QUOTING}") from error


def _undoubled(cell: str) -> str:
    """No prose doubles its quotes, so such a cell was quoted even if its neighbours were not."""
    return cell[1:-1].replace('""', '"') if _CELL_WITH_DOUBLED_QUOTES.fullmatch(cell) else cell
