"""A document as a text and its blocks, and the builder with which a format's reader makes one."""

from bisect import bisect_right
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from enum import StrEnum
from functools import cached_property
from operator import attrgetter, itemgetter
from typing import NamedTuple


class Kind(StrEnum):
    PARAGRAPH = "paragraph"
    LIST_ITEM = "list item"
    TURN = "turn"  # what one speaker says

    HEADING = "heading"
    CONTENTS = "contents"  # or an index
    CAPTION = "caption"
    TABLE = "table"
    CODE = "code"  # or a formula, or a drawing made of characters
    REFERENCE = "reference"
    FOOTNOTE = "footnote"
    METADATA = "metadata"  # authors, addresses, dates and other fields
    FURNITURE = "furniture"  # a running header, a footer or a page number
    MARKUP = "markup"  # Markdown that shows no text: a comment, an image, a link's definition

    @property
    def is_prose(self) -> bool:
        return self in PROSE


PROSE = frozenset([Kind.PARAGRAPH, Kind.LIST_ITEM, Kind.TURN])


class Block(NamedTuple):
    kind: Kind
    start: int
    end: int
    level: int = 0  # of a heading, from 1 for the outermost
    runs_on: bool = False  # its last sentence may go on in the next block, past any furniture


@dataclass(frozen=True)
class StructuredDocument:
    """The blocks are in order and never overlap. Between them lie only spaces and marks."""

    text: str
    blocks: Sequence[Block]
    page_turns: Sequence[tuple[int, int]] = ()  # each offset where the page changes, and the page

    def page_at(self, offset: int) -> int | None:
        turns = bisect_right(self.page_turns, offset, key=itemgetter(0))
        return self.page_turns[turns - 1][1] if turns else None

    def section_at(self, offset: int) -> str | None:
        """The nearest heading above, on one line."""
        above = bisect_right(self._headings, offset, key=attrgetter("end"))
        if not above:
            return None
        heading = self._headings[above - 1]
        return " ".join(self.text[heading.start : heading.end].split())

    @cached_property
    def _headings(self) -> list[Block]:
        return [block for block in self.blocks if block.kind is Kind.HEADING]


def blanked(text: str, blocks: Iterable[Block], mark: str = " ") -> str:
    """The text with `mark` and spaces in each block's place, so that offsets hold."""
    pieces, position = [], 0
    for block in blocks:
        pieces += [text[position : block.start], mark.ljust(block.end - block.start)]
        position = block.end
    return "".join([*pieces, text[position:]])


@dataclass
class OpenBlock:
    """A block that can still grow, even after others were added below it."""

    kind: Kind
    level: int
    pieces: list[tuple[str, int | None]] = field(default_factory=list)

    def extend(self, text: str, *, page: int | None = None, separator: str = " ") -> None:
        """Go on in another column or on another page. A broken word needs no `separator`."""
        keeps_lines = self.kind in (Kind.CODE, Kind.TABLE, Kind.CONTENTS)
        text = text.strip("\r\n").rstrip() if keeps_lines else " ".join(text.split())
        if text:
            self.pieces.append((separator + text if self.pieces else text, page))


class DocumentBuilder:
    """Its text has a blank line between blocks. Only code, tables and contents keep their lines."""

    def __init__(self) -> None:
        self._blocks: list[OpenBlock] = []

    def add(self, kind: Kind, text: str, *, level: int = 0, page: int | None = None) -> OpenBlock:
        """A list item comes without its bullet. A block that stays blank is left out."""
        block = OpenBlock(kind, max(1, level) if kind is Kind.HEADING else 0)
        block.extend(text, page=page)
        self._blocks.append(block)
        return block

    def build(self) -> StructuredDocument:
        texts, blocks, page_turns = [], [], list[tuple[int, int]]()
        end = 0
        for block in filter(lambda block: block.pieces, self._blocks):
            start = end
            for piece, page in block.pieces:
                if page is not None and not (page_turns and page_turns[-1][1] == page):
                    page_turns.append((end, page))
                end += len(piece)
            texts.append("".join(piece for piece, _ in block.pieces))
            blocks.append(Block(block.kind, start, end, block.level))
            end += len("\n\n")
        return StructuredDocument("\n\n".join(texts), blocks, page_turns)
