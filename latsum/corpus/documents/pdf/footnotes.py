"""Footnotes, and their marks in the text."""

import re
from collections import defaultdict
from collections.abc import Sequence
from itertools import pairwise

from latsum.corpus.documents.pdf.lines import Line
from latsum.corpus.documents.pdf.paragraphs import Body, Paragraph, is_fragment
from latsum.corpus.documents.typography import RAISED_DIGITS, raised
from latsum.structure.cues import ends_sentence
from latsum.structure.document import Kind

_RAISED = f"[{RAISED_DIGITS}]"
_RAISED_NUMBER = re.compile(f"{_RAISED}+")
_NUMBER = re.compile(rf"({_RAISED}+|\d{{1,3}})(?=\.?\s|[^\W\d])")
_NOTE = re.compile(r"[*∗†‡§¶]|\d{1,3}\.?\s")
# After a letter or two, or a short number, a raised number is a power.
_MARK = re.compile(rf"(?:(?<=[^\W\d]{{3}})|(?<=\d{{4}})|(?<=\W))(?<!{_RAISED}) ?({_RAISED}+)")


def find_note_openings(pages: Sequence[Sequence[Line]], body: Body) -> None:
    """A note may look like any other line, but for its number, which the text above has raised."""
    raised_on: dict[str, int] = {}  # the last page, since a note may be put off until the next
    for lines in pages:
        is_among_notes = False
        for above, line in pairwise(lines):
            if not above.text.isascii():
                raised_on |= dict.fromkeys(_RAISED_NUMBER.findall(above.text, 1), above.page)
            is_among_notes &= line.y > above.y
            number = _NUMBER.match(line.text)
            if not number or raised_on.get(raised(number[1]), -1) < line.page - 1:
                continue
            is_set_off = line.y - above.y > 1.1 * body.pitch(line.size)
            is_plain = not line.is_bold and line.size < 1.05 * body.size
            if is_plain and (is_set_off or is_among_notes or line.size < 0.95 * above.size):
                line.opens_note = is_among_notes = True


def mark_footnotes(page: Sequence[Paragraph], body: Body) -> None:
    """They end a column, after a mark or in smaller type."""

    def has_mark(paragraph: Paragraph) -> bool:
        return paragraph.lines[0].opens_note or paragraph.lines[0].text[0] in RAISED_DIGITS

    def is_small(paragraph: Paragraph) -> bool:
        return paragraph.size <= 0.95 * body.size

    text = [each for each in page if not (is_small(each) or has_mark(each) or is_fragment(each))]
    foot = max((paragraph.lines[-1].y for paragraph in page), default=0)
    for above, paragraph in pairwise(page):
        first, last = paragraph.lines[0], above.lines[-1]
        if has_mark(paragraph):
            is_note = True
        elif not is_small(paragraph) or paragraph.kind in (
            Kind.CAPTION,
            Kind.CONTENTS,
            Kind.HEADING,
        ):
            continue
        elif _NOTE.match(first.text) and above.kind is not Kind.HEADING and above.size > first.size:
            is_note = not last.text.endswith(":")  # which announces a list
        else:
            # A note that goes on from the last page has no mark, nor has a publisher's.
            interrupts = (
                paragraph.kind.is_prose
                and above.kind.is_prose
                and not is_small(above)
                and not (ends_sentence(last.text) or last.text.endswith(":"))
                and foot - first.y < 15 * body.size
            )
            is_below = (
                first.y > last.y and first.left < above.right and above.left < paragraph.right
            )
            is_note = is_below and (interrupts or above.kind is Kind.FOOTNOTE)
        lower = (other for other in text[-200:] if other.lines[-1].y > first.y)
        if is_note and not any(other.lines[0].overlaps(first) for other in lower):
            paragraph.kind = Kind.FOOTNOTE
    for below, paragraph in pairwise(reversed(page)):
        first, last = below.lines[0], paragraph.lines[-1]
        is_adjacent = paragraph.size == below.size and 0 < first.y - last.y < 2 * first.size
        if below.kind is Kind.FOOTNOTE and is_adjacent and is_small(paragraph):
            paragraph.kind = Kind.FOOTNOTE


def drop_marks(paragraphs: Sequence[Paragraph]) -> None:
    """Those of notes that were found. In a summary they would point at nothing."""
    marks, text = defaultdict[int, set[str]](set), list[Line]()
    for paragraph in paragraphs:
        if paragraph.kind is not Kind.FOOTNOTE:
            text += paragraph.lines
            continue
        for line in paragraph.lines:
            if number := _NUMBER.match(line.text):
                marks[line.page].add(raised(number[1]))
    for line in (line for line in text if not line.text.isascii()):
        for mark in reversed(list(_MARK.finditer(line.text))):
            if mark[1] in marks[line.page] or mark[1] in marks[line.page + 1]:
                line.text = line.text[: mark.start()] + line.text[mark.end() :]
