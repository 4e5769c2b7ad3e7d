"""A row on its way to an output table."""

import json
import math

Cells = dict[str, object]


def as_text(value: object) -> str | None:
    """A cell's value, for a file or a column that cannot hold its type."""
    if value is None or (isinstance(value, float) and math.isnan(value)):
        return None
    if isinstance(value, list | dict):
        return json.dumps(value, ensure_ascii=False, default=str)
    return str(value)
