"""A row on its way to an output table."""

import json
import math
import re
from collections.abc import Mapping

Cells = Mapping[str, object]

_FORMULA = re.compile(r"(?![-+][\d.,]*(?:[eE][-+]?\d+)?%?\Z)\s*[-+=@]")  # but -5 is a number


def as_text(value: object) -> str | None:
    """A cell's value, for a file or a column that cannot hold its type."""
    if value is None or (isinstance(value, float) and math.isnan(value)):
        return None
    if isinstance(value, list | dict):
        return json.dumps(value, ensure_ascii=False, default=str)
    return str(value)


def delimited_cell(value: object) -> str | None:
    # The apostrophe keeps a spreadsheet from running the text as a formula.
    return f"'{value}" if isinstance(value, str) and _FORMULA.match(value) else as_text(value)
