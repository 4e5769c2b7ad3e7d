"""What every corpus reader yields."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from latsum.structure.document import Block

Split = Literal["train", "validation", "test"]
SPLITS: tuple[Split, ...] = ("train", "validation", "test")

_LETTER_OR_DIGIT = re.compile(r"[^\W_]")
_LINE_BREAK = re.compile(r"[\r\n]")


@dataclass(frozen=True)
class Example:
    """A document as its file has it. It becomes a `Record` or is `Skipped`."""

    place: str  # for messages, such as "train.csv, line 7"
    file: str
    split: Split | None  # None if the corpus does not say
    id: str
    document: str
    references: list[str]
    is_sentence_list: bool = False
    exclusion: str | None = None  # why the corpus itself leaves it out
    blocks: Sequence[Block] | None = None  # as its file gave them; None for plain text


@dataclass(frozen=True)
class Record:
    split: Split
    id: str
    document: str
    references: list[str]  # each has a sentence a line
    is_sentence_list: bool = False  # the document was one, and now has a sentence a line
    blocks: Sequence[Block] | None = None


@dataclass(frozen=True)
class Skipped:
    split: Split
    id: str
    file: str
    reason: str


def is_blank(text: str) -> bool:
    """Whether the text has no letter or digit, in any script."""
    return _LETTER_OR_DIGIT.search(text) is None


def without_blanks(text: str) -> str:
    """The lines that are not blank, stripped."""
    return "\n".join(line.strip() for line in _LINE_BREAK.split(text) if not is_blank(line))
