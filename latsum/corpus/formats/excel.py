"""Excel workbooks: the one visible sheet that has the required columns."""

import warnings
from collections.abc import Iterable
from pathlib import Path

from latsum.corpus.formats.rows import (
    HEADER_WITHIN_LINES,
    Header,
    Request,
    Table,
    absent_columns,
    grid_table,
    is_empty,
    likeliest_header,
)
from latsum.errors import LatsumError

_Grid = list[list[object]]


def read_excel(request: Request) -> Table:
    sheets = _visible_sheets(request.path)
    headers = {
        title: likeliest_header(_header_candidates(grid), request.required)
        for title, grid in sheets.items()
    }
    absent = {title: absent_columns(h.names, request.required) for title, h in headers.items()}
    if not sheets:
        raise LatsumError(f"{request.path} has no rows.")
    if request.required and len(fitting := [title for title in sheets if not absent[title]]) > 1:
        raise LatsumError(
            f"{request.path} has these columns on several sheets: {', '.join(map(repr, fitting))}. "
            "Hide all but one, or save each as a file of its own."
        )

    title = min(sheets, key=lambda title: len(absent[title]))
    header, grid = headers[title], sheets[title]
    width = max(map(len, grid[max(0, header.line - 1) :]))
    names = header.names + [""] * (width - len(header.names)) if header.names else []
    lines = (
        (f"row {number}", cells + [None] * (width - len(cells)))
        for number, cells in enumerate(grid[header.line :], header.line + 1)
        if cells != header.names
    )
    return grid_table(request, names, lines)


def _header_candidates(grid: _Grid) -> Iterable[Header]:
    for line, cells in enumerate(grid[:HEADER_WITHIN_LINES], 1):
        if cells:
            yield Header(line, ["" if cell is None else str(cell) for cell in cells])


def _visible_sheets(path: Path) -> dict[str, _Grid]:
    """Those that hold something. A workbook keeps its text in one list, so it cannot stream."""
    from openpyxl import load_workbook

    sheets = {}
    with path.open("rb") as stream, warnings.catch_warnings():
        warnings.simplefilter("ignore")  # about styles and extensions, which are not read
        try:
            for sheet in load_workbook(stream, read_only=True, data_only=True).worksheets:
                sheet.reset_dimensions()  # some programs write wrong ones, which would hide rows
                if sheet.sheet_state == "visible" and (grid := _trimmed(sheet.values)):
                    sheets[sheet.title] = grid
        except Exception as error:  # openpyxl passes on whatever zip or XML parsing raises
            raise LatsumError(
                f"{path} is damaged, has a password, or is not an Excel workbook. "
                f"Save it again as .xlsx. ({error})"
            ) from error
    return sheets


def _trimmed(rows: Iterable[Iterable[object]]) -> _Grid:
    """Without the empty cells that formatting leaves to the right and below."""
    grid = []
    for row in rows:
        cells = [_unescaped(cell) if isinstance(cell, str) else cell for cell in row]
        while cells and is_empty(cells[-1:]):
            cells.pop()
        grid.append(cells)
    while grid and not grid[-1]:
        grid.pop()
    return grid


def _unescaped(text: str) -> str:
    """Excel stores a carriage return as `_x000D_`. Line ends become newlines, as in a CSV file."""
    from openpyxl.utils.escape import unescape

    return str(unescape(text)).replace("\r\n", "\n").replace("\r", "\n")
