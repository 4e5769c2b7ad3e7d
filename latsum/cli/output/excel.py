"""Rows as an Excel workbook, in which text never becomes a formula."""

import math
import re
from collections.abc import Iterable, Sequence
from datetime import date, time, timedelta
from decimal import Decimal
from typing import IO, Any

from latsum.cli.output.cells import Cells, as_text
from latsum.errors import LatsumError

_MAX_ROWS = 1_048_575  # below the header
_MAX_CHARACTERS = 32_767
_EXACT_BELOW = 10**15
# Excel spells what XML cannot hold as `_x000C_`, and so must escape text that looks like that.
_ESCAPED = re.compile(r"[\x00-\x08\x0b-\x1f\ud800-\udfff\ufffe\uffff]|_(?=x[0-9A-Fa-f]{4}_)")


def check_fits_excel(row: Cells, number: int, place: str) -> None:
    fix = "Write a .csv or .parquet file instead."
    if number > _MAX_ROWS:
        raise LatsumError(f"{place}: an Excel sheet ends after {_MAX_ROWS:,} rows. {fix}")
    for column, value in row.items():
        if isinstance(cell := _storable(value), str) and len(cell) > _MAX_CHARACTERS:
            raise LatsumError(
                f"{place}: the column {column!r} has {len(cell):,} characters, and an Excel cell "
                f"holds {_MAX_CHARACTERS:,}. {fix}"
            )


def write_excel(file: IO[bytes], columns: list[str], lines: Iterable[Sequence[object]]) -> None:
    from openpyxl import Workbook
    from openpyxl.cell import WriteOnlyCell
    from openpyxl.styles import Alignment
    from openpyxl.utils import get_column_letter

    book = Workbook(write_only=True)
    sheet = book.create_sheet("summaries")
    sheet.column_dimensions[get_column_letter(len(columns))].width = 100
    wrapped = Alignment(wrap_text=True)

    def append(values: Sequence[object]) -> None:
        cells = [WriteOnlyCell(sheet, _storable(value)) for value in values]
        for cell in cells:
            if cell.data_type in ("f", "e"):  # text that openpyxl took for a formula or an error
                cell.data_type, cell.quotePrefix = "s", True
        cells[-1].alignment = wrapped
        sheet.append(cells)

    append(columns)
    for line in lines:
        append(line)
    book.save(file)


def _storable(value: object) -> Any:
    if _keeps_its_type(value):
        return value
    text = as_text(value)
    return text and _ESCAPED.sub(lambda match: f"_x{ord(match[0]):04X}_", text)


def _keeps_its_type(value: object) -> bool:
    if isinstance(value, float):
        return math.isfinite(value)
    if isinstance(value, int | Decimal):
        return -_EXACT_BELOW < value < _EXACT_BELOW
    if isinstance(value, date | time):
        return getattr(value, "tzinfo", None) is None and getattr(value, "year", 1900) >= 1900
    return isinstance(value, timedelta)
