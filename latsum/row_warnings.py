"""One warning for all the rows that share a fault."""

import logging
from collections.abc import Sequence

logger = logging.getLogger(__name__)

_ROWS_NAMED = 5


def name_rows(ids: Sequence[str], flags: Sequence[bool]) -> str:
    """Such as `In 2 of 9 rows (a, b)`."""
    rows = [id_ for id_, flag in zip(map(str, ids), flags, strict=True) if flag]
    # An id is the user's text, and must not drive the terminal.
    named = ", ".join(id_ if id_.isprintable() else repr(id_) for id_ in rows[:_ROWS_NAMED])
    if len(rows) > _ROWS_NAMED:
        named += f" and {len(rows) - _ROWS_NAMED:,} more"
    return f"In {len(rows):,} of {len(ids):,} rows ({named})"


def warn_about_rows(ids: Sequence[str], flags: Sequence[bool], message: str) -> None:
    if any(flags):
        logger.warning("%s, %s", name_rows(ids, flags), message)
