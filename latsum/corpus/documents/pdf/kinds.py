"""What each paragraph of a page is, by its font and its place."""

import re
from collections.abc import Sequence
from itertools import pairwise, takewhile

from latsum.corpus.documents.line_ends import UNSPACED
from latsum.corpus.documents.pdf.footnotes import mark_footnotes
from latsum.corpus.documents.pdf.paragraphs import (
    BULLET,
    ITEM_NUMBER,
    Body,
    Paragraph,
    has_cells,
    is_fragment,
    starts_in_lower_case,
)
from latsum.structure.cues import (
    ends_sentence,
    is_caption,
    is_contents_line,
    is_references_title,
    may_be_citation,
    section_depth,
)
from latsum.structure.document import Kind

_WORD = re.compile(
    rf"[^\W\d_]{{3,}}|\b[A-Z]?[a-z]{{1,2}}(?=[.!?]$)|{UNSPACED.pattern}"
    "|[\u0900-\u0dff\uac00-\ud7af]+"  # Indian scripts and Korean, whose words have few letters
)
_MATHS = re.compile("[=<>≤≥≈≡∈∑∏∫√∂∇±×→−]")
_PAGE_AT_END = re.compile(r"[^\t]+(?:\t[^\t]+)?\t(?:\d{1,4}|[ivx]+)")
_CITED = re.compile(r"\[\d+\]\s")
_MARKDOWN_HEADING = re.compile(r"#{1,6} ")  # of a text that was printed as it was typed
_LONGEST_HEADING = 200


def set_kinds(page: Sequence[Paragraph], body: Body) -> None:
    for paragraph in page:
        paragraph.kind = _kind(paragraph, body)
    mark_footnotes(page, body)
    _spread_displays(page)
    cited = [each for each in page if _CITED.match(each.lines[0].text)]
    if len(cited) > 2 and 3 * sum(may_be_citation(each.text) for each in cited) > 2 * len(cited):
        for paragraph in cited:
            paragraph.kind = Kind.REFERENCE


def mark_title_matter(page: Sequence[Paragraph], body: Body) -> None:
    """On the first page, the authors and addresses between the title and the first prose."""
    opening = list(takewhile(lambda each: not _is_running_text(each), page))
    title = max(opening, key=lambda paragraph: paragraph.size, default=None)
    if title is None or title.size < 1.15 * body.size:
        return
    if len(opening) < len(page) and opening[-1].kind is Kind.HEADING:
        opening.pop()  # it heads that prose
    for paragraph in opening:
        if paragraph.kind is Kind.HEADING and section_depth(paragraph.text):
            break
        is_named = paragraph.kind is Kind.HEADING and paragraph.size < title.size
        if is_named or (paragraph.kind is Kind.PARAGRAPH and paragraph is not title):
            paragraph.kind = Kind.METADATA


def set_levels(paragraphs: Sequence[Paragraph]) -> None:
    """A heading's number gives its level. Else it has that of others like it, or of its size."""
    headings = [paragraph for paragraph in paragraphs if paragraph.kind is Kind.HEADING]
    sizes = sorted({round(heading.size) for heading in headings}, reverse=True)
    numbered: dict[int, int] = {}
    for heading in headings:
        if depth := section_depth(heading.text):
            numbered[round(heading.size)] = min(depth, numbered.get(round(heading.size), depth))
    levels, level = {}, 0
    for size in sizes:
        is_title = any(size > other for other in numbered) and not level
        level = numbered.get(size, 0 if is_title else level + 1)
        levels[size] = max(1, level)
    for heading in headings:
        heading.level = section_depth(heading.text) or levels[round(heading.size)]


def _is_running_text(paragraph: Paragraph) -> bool:
    """Names and addresses have capitals, and no full stop or colon at their end."""
    text = paragraph.text
    if paragraph.kind is Kind.LIST_ITEM:
        return True
    words = [word for word in text.split() if "@" not in word]
    is_lower = 3 * sum(word[0].isalpha() and not word[0].isupper() for word in words) > len(words)
    is_ended = ends_sentence(text) or text.endswith(":")
    return paragraph.kind.is_prose and (
        len(text) > 300 or (is_lower and (is_ended or len(text) > 100))
    )


def _spread_displays(page: Sequence[Paragraph]) -> None:
    """A scrap of text beside a table, a formula or a caption is a part of it."""
    for ordered in (page, page[::-1]):
        for beside, paragraph in pairwise(ordered):
            text = paragraph.text
            if beside.kind not in (Kind.TABLE, Kind.CODE, Kind.CAPTION) or text.endswith(
                (":", "：")
            ):
                continue
            is_scrap = is_fragment(paragraph) and paragraph.lines[0].width < 0.6 * (
                paragraph.right - paragraph.left
            )
            if beside.kind is Kind.CODE:
                if paragraph.kind is Kind.TABLE and _worded(text) < 0.3:
                    paragraph.kind = Kind.CODE
            elif paragraph.kind is Kind.PARAGRAPH and is_scrap:
                paragraph.kind = Kind.TABLE


def _worded(text: str) -> float:
    """The share of its characters that are in words."""
    opening = text[:400]
    return sum(map(len, _WORD.findall(opening))) / (len("".join(opening.split())) or 1)


def _kind(paragraph: Paragraph, body: Body) -> Kind:
    lines, text = paragraph.lines, paragraph.text
    if is_contents_line(lines[-1].text):
        return Kind.CONTENTS
    if is_caption(text):
        return Kind.CAPTION
    if not body.is_fixed_width and all(line.is_fixed_width for line in lines):
        return Kind.HEADING if paragraph.size > 1.15 * body.size else Kind.CODE
    worded = _worded(text)
    if _MATHS.search(text) and worded < 0.4:
        return Kind.CODE
    if 2 * sum(map(has_cells, lines)) > len(lines):
        is_contents = all(_PAGE_AT_END.fullmatch(line.text) for line in lines)
        return Kind.CONTENTS if is_contents and section_depth(text) else Kind.TABLE
    if worded and _is_heading(paragraph, body):
        return Kind.HEADING
    if BULLET.match(text) or ITEM_NUMBER.match(text):
        return Kind.LIST_ITEM
    is_small = paragraph.size < 0.93 * body.size
    if (
        not worded
        or (is_fragment(paragraph) and is_small)
        or (worded < 0.3 and not ends_sentence(text))
    ):
        return Kind.TABLE  # a cell, or a label in a figure
    return Kind.PARAGRAPH


def _is_heading(paragraph: Paragraph, body: Body) -> bool:
    lines, text, size = paragraph.lines, paragraph.text, paragraph.size / body.size
    if len(text) > _LONGEST_HEADING or len(lines) > 4 or BULLET.match(text):
        return False
    if is_references_title(text) or (_MARKDOWN_HEADING.match(text) and len(lines) == 1):
        return True
    if text.endswith((":", "：")) and size <= 1.12:  # a term, or a label
        return False
    is_statement = ends_sentence(text) and not text.endswith(("?", "？"))
    if size > 1.12:
        return not is_statement or len(text) < 40 or section_depth(text) > 0
    if size < 0.8 or len(lines) > 2 or starts_in_lower_case(lines[0]):
        return False
    if all(line.is_bold for line in lines) and not body.is_bold:
        return not is_statement or len(text) < 40
    if is_statement or not (depth := section_depth(text)):
        return False
    return text.isupper() or (depth > 1 and len(lines) == 1 and lines[0].width < 0.8 * body.width)
