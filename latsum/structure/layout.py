"""The blocks that the lines of a plain text form, by their blank lines, marks and lengths."""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import groupby
from typing import NamedTuple

from latsum.structure import cues
from latsum.structure.document import PROSE, Block, Kind
from latsum.structure.preformatted import is_code, table_rows

# A line between two stars is in a frame.
_BULLET = re.compile(r"[-+–—]\s+|\*\s++(?!.*\s\*\Z)|[•◦▪‣●■·・\uf0b7]\s*")
_NUMBER = re.compile(
    r"(?:(\d{1,3})[.)]|\(?([a-z]|\d{1,3}|[ivx]{2,4})\)|\d{1,2}(?:\.\d{1,3})+\.?)\s"
)
_RULE = re.compile(r'[-=_*~`^#+">\s─━═]*+')  # an underline, a row of stars, or a bare `>`
_NOTE = re.compile(r"\[\^[^\s\]]{1,40}\]: |\.\. \[[\w#*]{1,40}\] ")
_QUOTED = re.compile(r"(?:> ?)+")

WIDEST_WRAPPING = 130  # characters
_SHORT_LINE = 0.7  # of the widest line: wrapping in a proportional font leaves none so short
_NEAR = 4  # lines, among which the widest is sought
_FULL_LINE = 50
_INDENT = 2


class _Line(NamedTuple):
    start: int  # of the body
    body: str  # with no space around it
    whole: str  # with its indentation

    @property
    def end(self) -> int:
        return self.start + len(self.body)

    @property
    def indent(self) -> int:
        return 0 if self.whole is self.body else len(self.whole[: -len(self.body)].expandtabs(4))


def line_blocks(text: str) -> list[Block]:
    """Every letter and digit lies in one. Bullets and heading signs lie outside; numbers inside."""
    chunks = list(_chunks(text))
    layout = _Layout(_speakers([line.body for chunk in chunks for line in chunk]))
    for chunk in chunks:
        layout.add_chunk(chunk)
    blocks = [block for block in layout.blocks if block.start < block.end]
    for n in range(len(blocks) - 1) if "\f" in text else ():
        if _crosses_page(text, blocks[n], blocks[n + 1]):
            blocks[n] = blocks[n]._replace(runs_on=True)
    return blocks


def _chunks(text: str) -> Iterator[list[_Line]]:
    """The lines between blank ones."""
    chunk, end = list[_Line](), 0
    for raw in text.splitlines(keepends=True):
        if whole := raw.rstrip():
            body = whole.lstrip()
            chunk.append(_Line(end + len(whole) - len(body), body, whole))
        elif chunk:
            yield chunk
            chunk = []
        end += len(raw)
    if chunk:
        yield chunk


def _speakers(lines: list[str]) -> set[str]:
    """The labels of a conversation: at least two take turns."""
    labels = [label for line in lines if (label := cues.label_of(line))]
    if len(labels) < 3:
        return set()
    counts = Counter(label for label in labels if not cues.is_field_name(label))
    regulars = {label for label, count in counts.items() if count > 1}
    if 2 * counts.total() >= len(lines):
        return set(counts) if regulars and len(counts) > 1 else set()
    names = {label for label in regulars if not label[0].islower()}
    is_conversation = len(names) > 1 and 20 * sum(map(counts.__getitem__, names)) >= len(lines)
    return names if is_conversation else set()


class _Layout:
    def __init__(self, speakers: set[str]) -> None:
        self.blocks: list[Block] = []
        self._speakers = speakers
        self._underlines: dict[str, int] = {}  # the level of each, in order of first use
        self._prose = _Line(0, " ", " ")  # the last line of it

    def add_chunk(self, lines: list[_Line]) -> None:
        first = lines[0]
        start, body, whole = first
        is_flush = body is whole or first.indent < self._prose.indent + _INDENT
        # A short cut for the commonest chunk.
        if len(lines) == 1 and is_flush and _is_unmarked(body) and not self._speakers:
            self.blocks.append(Block(Kind.PARAGRAPH, start, start + len(body)))
            self._prose = first
        elif is_code(
            [line.whole for line in lines],
            is_indented=not is_flush and lines[-1].indent >= self._prose.indent + _INDENT,
            above=self._prose.body,
            follows_code=bool(self.blocks) and self.blocks[-1].kind is Kind.CODE,
        ):
            self.blocks.append(Block(Kind.CODE, first.start, lines[-1].end))
        else:
            self._add_lines(lines, _preformatted_kinds(lines))

    def _add_lines(self, lines: list[_Line], kinds: list[Kind | None]) -> None:
        widths = [len(line.body) for line in lines]
        current: Kind | None = None  # of the last block, while lines can still join it
        is_fresh = True  # whether the line above began a sentence
        for n, line in enumerate(lines):
            above = lines[n - 1].body if current else ""
            below = lines[n + 1].body if n + 1 < len(lines) else ""
            opened: Block | None
            if kind := kinds[n]:
                opened = None if current is kind else Block(kind, line.start, line.end)
            elif _RULE.fullmatch(line.body):
                current = None
                continue
            else:
                if current in (Kind.TABLE, Kind.CODE, Kind.HEADING):
                    current, above = None, ""
                width = max(widths[max(0, n - _NEAR) : n + _NEAR])
                opened = self._marked_block(line, above, below, current)
                if not opened and (not above or _is_parted(above, line.body, width, is_fresh)):
                    opened = Block(Kind.PARAGRAPH, line.start, line.end)
                elif (
                    not opened
                    and line.indent <= lines[0].indent
                    and _may_open_paragraph(above, line.body, below, width)
                ):
                    self.blocks[-1] = self.blocks[-1]._replace(runs_on=True)
                    opened = Block(Kind.PARAGRAPH, line.start, line.end)
                self._prose = line
            if opened:
                self.blocks.append(opened)
                current = opened.kind
            else:
                self.blocks[-1] = self.blocks[-1]._replace(end=line.end)
            is_fresh = opened is not None

    def _marked_block(
        self, line: _Line, above: str, below: str, current: Kind | None
    ) -> Block | None:
        """The block that a sign on this line opens. Wrapping can also put such a sign first."""
        body, start, end = line.body, line.start, line.end
        may_open = not above or cues.ends_sentence(above) or above.endswith((":", ";", "："))
        if heading := self._heading(line, below, may_open=may_open):
            return heading
        if bullet := _BULLET.match(body):
            is_dash = body[0] in "-+–—" and not body[bullet.end() :][:1].isupper()
            is_listed = current is Kind.LIST_ITEM and body[0] in "-+"
            if may_open or not is_dash or is_listed or _BULLET.match(below):
                return Block(Kind.LIST_ITEM, start + bullet.end(), end)
        elif number := _NUMBER.match(body):
            is_first = number[number.lastindex or 0] in ("1", "a")
            is_dotted = number.lastindex is None  # as a version or a decimal is
            if is_dotted and not cues.section_depth(body):
                return None
            if may_open or is_first or (current is Kind.LIST_ITEM and not is_dotted):
                return Block(Kind.LIST_ITEM, start, end)
        elif _NOTE.match(body):
            return Block(Kind.FOOTNOTE, start, end)
        elif label := cues.label_of(body):
            if label in self._speakers:
                return Block(Kind.TURN, start, end)
            if not body[0].islower() and cues.label_of(above) and not cues.is_unfinished(above):
                return Block(Kind.PARAGRAPH, start, end)
        elif not above and (quoted := _QUOTED.match(body)):
            return Block(Kind.PARAGRAPH, start + quoted.end(), end)
        return None

    def _heading(self, line: _Line, below: str, *, may_open: bool) -> Block | None:
        body = line.body
        if (signed := cues.signed_heading(body)) and line.indent < 2 * _INDENT:
            start, end, level = signed
            if not may_open and level == 1 and body[start : start + 1].islower():
                return None  # as in `the\n# of seals`
            return Block(Kind.HEADING, line.start + start, line.start + end, level)
        if len(body) > cues.LONGEST_HEADING:
            return None
        if may_open and len(below) >= 3 and _RULE.fullmatch(below) and len(set(below)) == 1:
            # Below a sentence, a row of dashes only divides.
            is_fitted = abs(len(below) - len(body)) <= 1 and not body.endswith(".")
            is_sentence = cues.ends_sentence(body) or body.endswith((":", ","))
            if below[0] not in "`>" and (is_fitted or not is_sentence):
                level = self._underlines.setdefault(below[0], len(self._underlines) + 1)
                return Block(Kind.HEADING, line.start, line.end, level)
        return None


def _is_unmarked(line: str) -> bool:
    """Whether it surely has no bullet, no number, no heading's sign and no code's end."""
    return (line[0].isalpha() or line[0] in '"“') and line[1:2] != ")" and line[-1] not in ");{>"


def _crosses_page(text: str, first: Block, second: Block) -> bool:
    if text.find("\f", first.end, second.start) < 0:
        return False
    if first.kind not in PROSE or second.kind is not Kind.PARAGRAPH:
        return False
    before, after = text[first.start : first.end], text[second.start : second.end]
    if after[0].islower() or cues.is_unfinished(before):
        return True
    return len(before) >= _FULL_LINE and not cues.ends_sentence(before)


def _preformatted_kinds(lines: list[_Line]) -> list[Kind | None]:
    """For the rows of tables, and for code that is indented right below its introduction."""
    wholes = [line.whole for line in lines]
    kinds: list[Kind | None] = [Kind.TABLE if is_row else None for is_row in table_rows(wholes)]
    margin = lines[0].indent + 2 * _INDENT
    for is_indented, run in groupby(range(len(lines)), lambda n: lines[n].indent >= margin):
        if is_indented:
            first, *rest = run
            above, own = lines[first - 1].body, slice(first, first + 1 + len(rest))
            is_below_prose = above.endswith(":") or (cues.ends_sentence(above) and bool(rest))
            if is_below_prose and is_code(wholes[own], is_indented=True, above=above):
                kinds[own] = [Kind.CODE] * (1 + len(rest))
    return kinds


def _is_parted(above: str, line: str, width: int, is_fresh: bool) -> bool:
    """Whether the writer ended the line above, though with no end mark."""
    if cues.is_contents_line(above):
        return True
    first = line.lstrip("\"'“„«‘¿¡")[:1]
    if not first.isalnum() or first.islower() or cues.is_unfinished(above):
        return False
    if is_fresh and (cues.is_title(above) or cues.is_caption(above)):
        is_section = cues.section_depth(above) and cues.section_depth(line)
        return bool(is_section) or cues.opens_sentence(line) or _has_room(above, line, width)
    if cues.ends_sentence(above):
        return False
    return cues.opens_sentence(line) and (width > WIDEST_WRAPPING or _has_room(above, line, width))


def _may_open_paragraph(above: str, line: str, below: str, width: int) -> bool:
    """After an end mark, which the sentence splitter may still take for an abbreviation's."""
    if line[0].islower() or not cues.ends_sentence(above):
        return False
    return (
        width > WIDEST_WRAPPING
        or _has_room(above, line, width)
        or cues.is_caption(line)
        or cues.is_caption(above)
        or line.startswith("[")
        or (cues.is_title(line) and (not below or _is_parted(line, below, width, True)))
    )


def _has_room(above: str, line: str, width: int) -> bool:
    """Whether wrapping would have put this line's first word on the line above."""
    word = line[: line.find(" ") + 1]
    return len(above) + len(word) <= _SHORT_LINE * width
