"""Lines in reading order, grouped as the eye groups them within one column."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise
from statistics import median

from latsum.corpus.documents.pdf.lines import NARROWEST_COLUMN, Line
from latsum.corpus.documents.typography import RAISED_DIGITS
from latsum.structure.cues import ends_sentence, is_contents_line
from latsum.structure.document import Kind

# Symbol fonts keep their bullets in Unicode's private area, and Word's second level is an `o`.
BULLET = re.compile(r"(?:[•◦▪▫‣●○■□◆◇►▶➢➤✓✔⁃・\uf000-\uf8ff]\s*|[-–—*∗·+]\s+|o\t)(?=\S)")
ITEM_NUMBER = re.compile(r"(?:\(?(?:\d{1,3}|[a-z]|[ivx]{1,4})\)|(?:\d{1,3}|[a-z])\.|\[\d+\])\s")
_LABEL = re.compile(r"\S{1,12}\t")
_NOTE_MARK = re.compile(f"[{RAISED_DIGITS}†‡]")


@dataclass(frozen=True)
class Body:
    """How the document sets its running text."""

    size: float
    width: float  # of a full line
    is_bold: bool
    is_fixed_width: bool
    pitches: dict[float, float]  # from one baseline to the next, for each size of font

    def pitch(self, size: float) -> float:
        return self.pitches.get(size, 1.3 * size)


@dataclass
class Paragraph:
    lines: list[Line]
    left: float  # of its column
    right: float
    kind: Kind = Kind.PARAGRAPH
    level: int = 0

    @property
    def text(self) -> str:
        return " ".join(line.text for line in self.lines)

    @property
    def size(self) -> float:
        middle = self.lines[len(self.lines) // 2]
        return max(line.size for line in self.lines) if middle.is_fixed_width else middle.size

    def is_full_before(self, following: Line) -> bool:
        """Whether its last line had no room for the next word."""
        last = self.lines[-1]
        room = max(self.right - last.right, 0)
        if "\u0590" <= last.text[len(last.text) // 2] <= "\u08ff":  # Hebrew and Arabic
            room = last.left - self.left
        return room < following.first_word_width + last.size + 0.1 * (self.right - self.left)


def measure_body(lines: Sequence[Line]) -> Body:
    letters, steps = Counter[float](), defaultdict[float, Counter[float]](Counter)
    worded = [line for line in lines if "\t" not in line.text] or lines
    # A manual may have more code than prose.
    proportional = [line for line in worded if not line.is_fixed_width]
    is_fixed_width = _letters(proportional) < 0.15 * _letters(worded)
    worded = worded if is_fixed_width else proportional
    for line in worded:
        letters[line.size] += len(line.text)
    # References and notes are set smaller, and may outweigh the text.
    most = max(letters.values())
    size = max(size for size, count in letters.items() if count >= 0.5 * most)
    for above, line in pairwise(lines):
        if above.size == line.size and 0.8 < (line.y - above.y) / line.size < 3:
            is_wrapped = above.width > 0.8 * line.width and not ends_sentence(above.text)
            steps[line.size][round(line.y - above.y, 0)] += 10 if is_wrapped else 1
    own = [line for line in worded if line.size == size]
    widths = sorted(line.width for line in own)
    return Body(
        size,
        widths[len(widths) * 2 // 3],
        2 * sum(line.is_bold for line in own) > len(own),
        is_fixed_width,
        {size: found.most_common(1)[0][0] for size, found in steps.items()},
    )


def _letters(lines: Iterable[Line]) -> int:
    return sum(len(line.text) for line in lines)


def is_same_size(one: float, other: float) -> bool:
    return abs(one - other) < 0.07 * max(one, other)


def has_cells(line: Line) -> bool:
    """A tab after an item's label parts no cells."""
    label = _LABEL.match(line.text)
    cells = line.text.count("\t")
    return cells > 1 or (cells == 1 and (not label or line.text[label.end() :][:1].isdigit()))


def is_fragment(paragraph: Paragraph) -> bool:
    text = paragraph.text
    return len(text) < 60 and not ends_sentence(text)


def starts_in_lower_case(line: Line) -> bool:
    return line.text.lstrip("(“‘\"'[")[:1].islower() and not ITEM_NUMBER.match(line.text)


def page_paragraphs(lines: Sequence[Line], body: Body) -> Iterator[Paragraph]:
    for stack in _stacks(lines, body):
        left = min(line.left for line in stack)
        right = _right_margin(stack, left, body)
        paragraph = Paragraph([stack[0]], left, right)
        for line in stack[1:]:
            if _starts_anew(paragraph, line, body):
                yield paragraph
                paragraph = Paragraph([], left, right)
            paragraph.lines.append(line)
        yield paragraph


def _stacks(lines: Sequence[Line], body: Body) -> Iterator[list[Line]]:
    """Lines of one size, with no more than the usual space between them."""
    stack: list[Line] = []
    for line in lines:
        if stack:
            above = stack[-1]
            step = (line.y - above.y) / body.pitch(max(line.size, above.size))
            is_alike = is_same_size(above.size, line.size) or (
                above.is_fixed_width != line.is_fixed_width and step < 1.1
            )
            if not (is_alike and 0 < step < 1.2 and above.overlaps(line)) or line.opens_note:
                yield stack
                stack = []
        stack.append(line)
    if stack:
        yield stack


def _right_margin(stack: Sequence[Line], left: float, body: Body) -> float:
    """Short lines are a narrow column if they read on, and else a list or an address."""
    rights = sorted(line.right for line in stack)
    right = rights[len(rights) * 9 // 10 - (len(rights) > 4)]  # one line may be overfull
    if len(stack) > 2 and right - left > NARROWEST_COLUMN * stack[0].size:
        is_even = median(rights) > right - stack[0].size
        if is_even or 2 * sum(map(starts_in_lower_case, stack)) > len(stack):
            return right
    return max(right, left + 0.85 * body.width)


def _starts_anew(paragraph: Paragraph, line: Line, body: Body) -> bool:
    first, above = paragraph.lines[0], paragraph.lines[-1]
    is_full, is_ended = paragraph.is_full_before(line), ends_sentence(above.text)
    is_open = is_full and not is_ended and not above.text.endswith((":", ";"))
    indent = (line.left - above.left) / line.size
    is_item = bool(BULLET.match(first.text) or ITEM_NUMBER.match(first.text))

    if is_contents_line(above.text):
        return True
    if bullet := BULLET.match(line.text):
        # Wrapping can also put a dash first on its line.
        is_sure = bullet[0][0] not in "-–—*∗·+" or (is_item and line.left < first.left + 1)
        if is_sure or not is_open:
            return True
    is_numbered = ITEM_NUMBER.match(line.text) or _NOTE_MARK.match(line.text)
    if is_numbered and (not is_open or (is_item and line.left < first.left + 1 and indent < -0.5)):
        return True
    if not body.is_fixed_width and above.is_fixed_width and line.is_fixed_width:
        return False
    if has_cells(above) and has_cells(line):
        return False
    # A justified line of two long words has a gap as wide as a table's.
    if has_cells(above) != has_cells(line) and not (
        is_open and not has_cells(first) and line.text.count("\t") < 2
    ):
        return not (is_open and starts_in_lower_case(line))
    reads_on = not is_ended and starts_in_lower_case(line)
    if above.is_bold != line.is_bold and len(paragraph.lines) < 3 and first.is_bold:
        return not (is_full and reads_on)
    if above.is_fixed_width != line.is_fixed_width and not is_open:
        return not (is_full and abs(indent) < 0.5 and starts_in_lower_case(line))
    if not is_full:
        return not (reads_on and indent < 0.5)
    if not is_ended or starts_in_lower_case(line):
        return False
    return line.is_bold > above.is_bold or (abs(indent) > 0.5 and len(paragraph.lines) > 1)
