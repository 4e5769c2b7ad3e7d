"""Users' text and ids on their way to a terminal, which they must not drive."""

import logging
import re
from collections.abc import Sequence

logger = logging.getLogger(__name__)

_ROWS_NAMED = 5
_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")


def printable(text: str) -> str:
    """The text with its control codes spelt out, so that it cannot drive the terminal."""
    return _CONTROL.sub(lambda code: f"\\x{ord(code[0]):02x}", text.replace("\r\n", "\n"))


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
