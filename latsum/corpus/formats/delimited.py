"""CSV and TSV as spreadsheets save them: any common separator, and a title above the header."""

import csv
from collections.abc import Iterator
from itertools import islice
from pathlib import Path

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
_QUOTING = 'Put a cell that holds a separator or a quote inside quotes, with each " doubled.'


def read_delimited(request: Request) -> Table:
    # The limit also stops an unclosed quote from swallowing a large file.
    csv.field_size_limit(MAX_CHARACTERS)
    with open_text(request.path, request.encoding) as file:
        candidates = (
            Header(line, _split_line(text, separator), separator)
            for line, text in enumerate(islice(file, HEADER_WITHIN_LINES), 1)
            for separator in _SEPARATORS
            if text.strip(_SEPARATORS + " \n")
        )
        header = likeliest_header(candidates, request.required)
    return grid_table(request, header.names, _lines_below(header, request))


def _split_line(text: str, separator: str) -> list[str]:
    return next(csv.reader([text[:MAX_CHARACTERS]], delimiter=separator, skipinitialspace=True))


def _lines_below(header: Header, request: Request) -> Iterator[tuple[str, list[str]]]:
    width = len(header.names)
    with open_text(request.path, request.encoding) as file:
        for line, cells in _split_rows(islice(file, header.line, None), header, request.path):
            if len(cells) == width:
                yield f"line {line}", cells
            elif not is_empty(cells):
                raise LatsumError(
                    f"{request.path}, line {line}: the header has {width} cells and this row "
                    f"has {len(cells)}. {_QUOTING} Remove any line that is not a row."
                )
            elif width == 1:  # a blank line is how a spreadsheet saves the one empty cell
                yield f"line {line}", [""]


def _split_rows(
    lines: Iterator[str], header: Header, path: Path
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
