"""Prose that is marked as something else: a table lays out a form, a heading numbers a clause."""

from collections.abc import Sequence

from latsum.structure.cues import ends_sentence

_LONGEST_CELL = 200


def holds_prose(row: Sequence[str]) -> bool:
    """Whether a row's cells are to be read as paragraphs."""
    cells = [" ".join(cell.split()) for cell in row if cell.strip()]
    ended = list(filter(ends_sentence, cells))
    if any(len(cell) > (_LONGEST_CELL if cell in ended else 3 * _LONGEST_CELL) for cell in cells):
        return True
    return bool(cells) and len(ended) == len(cells) and max(map(len, cells)) > 20


def is_too_long_for_heading(text: str) -> bool:
    text = " ".join(text.split())
    return len(text) > (_LONGEST_CELL / 2 if text.endswith((".", ";", "。")) else 2 * _LONGEST_CELL)


def row_text(row: Sequence[str]) -> str:
    return "\t".join(" ".join(cell.split()) for cell in row)
