"""What every corpus reader yields, and the rules that they all share."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Literal

from latsum.corpus.limits import MAX_CHARACTERS as MAX_CHARACTERS
from latsum.corpus.limits import too_long as too_long
from latsum.errors import LatsumError

Split = Literal["train", "validation", "test"]
SPLITS: tuple[Split, ...] = ("train", "validation", "test")

_LETTER_OR_DIGIT = re.compile(r"[^\W_]")
_LINE_BREAK = re.compile(r"[\r\n]")


@dataclass(frozen=True)
class Record:
    split: Split
    id: str
    document: str
    references: list[str]  # each has a sentence a line


@dataclass(frozen=True)
class Skipped:
    split: Split
    id: str
    file: str
    reason: str


def is_blank(text: str) -> bool:
    """Whether the text has no letter or digit, in any script."""
    return _LETTER_OR_DIGIT.search(text) is None


def keep_or_skip(
    split: Split, id: str, document: str, references: Iterable[str], *, file: str
) -> Record | Skipped:
    if is_blank(document):
        return Skipped(split, id, file, "blank document")
    kept = [_without_blank_lines(text) for text in references if not is_blank(text)]
    if not kept:
        return Skipped(split, id, file, "blank summary")
    return Record(split, id, document, kept)


def _without_blank_lines(text: str) -> str:
    return "\n".join(line.strip() for line in _LINE_BREAK.split(text) if not is_blank(line))


def check_corpus(
    placed_rows: Iterable[tuple[str, Record | Skipped]], *, source: str, empty_split_fix: str
) -> Iterator[Record | Skipped]:
    """Pass on each row of (place, row), refusing a repeated id and, at the end, an empty split."""
    places: dict[str, str] = {}
    kept = dict.fromkeys(SPLITS, 0)
    for place, row in placed_rows:
        if row.id in places:
            raise LatsumError(
                f"The id {row.id!r} appears twice: in {places[row.id]}, and in {place}. "
                "Give each document its own id, across all splits."
            )
        places[row.id] = place
        kept[row.split] += isinstance(row, Record)
        yield row
    if empty := [split for split in SPLITS if not kept[split]]:
        raise LatsumError(
            f"{source} has no usable {' or '.join(empty)} document "
            f"({len(places):,} read, {len(places) - sum(kept.values()):,} skipped). "
            f"{empty_split_fix}"
        )
