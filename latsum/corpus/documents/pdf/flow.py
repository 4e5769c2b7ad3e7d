"""Paragraphs made whole across columns, pages and whatever stands between their parts."""

from collections.abc import Sequence

from latsum.corpus.documents.line_ends import LineEnds
from latsum.corpus.documents.pdf.lines import Line
from latsum.corpus.documents.pdf.paragraphs import (
    BULLET,
    Body,
    Paragraph,
    is_fragment,
    is_same_size,
    starts_in_lower_case,
)
from latsum.structure.cues import ends_sentence
from latsum.structure.document import DocumentBuilder, Kind, StructuredDocument

_KEEP_LINES = (Kind.CODE, Kind.TABLE, Kind.CONTENTS)
_PAGES_OF_FIGURES = 3  # that may lie within a sentence


def flowed(paragraphs: Sequence[Paragraph], body: Body) -> StructuredDocument:
    ends = LineEnds([line.text for paragraph in paragraphs for line in paragraph.lines])
    builder = DocumentBuilder()
    for parts in _whole(paragraphs, body):
        first, lines = parts[0], [line for part in parts for line in part.lines]
        block = builder.add(first.kind, "", level=first.level)
        if first.kind in _KEEP_LINES:
            for line in lines:
                block.extend(line.text, page=line.page, separator="\n")
            continue
        texts = [line.text for line in lines]
        if first.kind is Kind.LIST_ITEM and (bullet := BULLET.match(texts[0])):
            texts[0] = texts[0][bullet.end() :]
        separator = ""
        for line, text, following in zip(lines, texts, [*texts[1:], None], strict=True):
            text, after = ends.join(text, following) if following else (text, "")
            block.extend(text.replace("\xad", ""), page=line.page, separator=separator)
            separator = after
    return builder.build()


def _whole(paragraphs: Sequence[Paragraph], body: Body) -> list[list[Paragraph]]:
    """Each block's parts. What interrupted a block comes after it."""
    blocks: list[list[Paragraph]] = []
    # The running text, then any text set within it, each with the kinds that have come since.
    waiting: list[tuple[list[Paragraph], set[Kind]]] = []
    previous = None
    for paragraph in paragraphs:
        for place, (parts, between) in reversed(list(enumerate(waiting))):
            if _goes_on(parts[-1], paragraph, between, body):
                parts.append(paragraph)
                waiting[place:] = [(parts, set())]
                break
        else:
            if (
                paragraph.kind in _KEEP_LINES
                and previous
                and previous.kind is paragraph.kind is blocks[-1][0].kind
            ):
                blocks[-1].append(paragraph)
            else:
                blocks.append([paragraph])
            for _, between in waiting:
                between.add(paragraph.kind)
            if paragraph.kind.is_prose or paragraph.kind is Kind.REFERENCE:
                is_aside = bool(waiting) and _is_aside(paragraph, waiting[0][0][-1], body)
                waiting[is_aside:] = [(blocks[-1], set())]
        previous = paragraph
    return blocks


def _is_aside(paragraph: Paragraph, before: Paragraph, body: Body) -> bool:
    """Text in a figure, a table or a box, while the sentence before it waits for its end."""
    if ends_sentence(before.lines[-1].text) or before.lines[-1].width < 0.5 * body.width:
        return False
    if paragraph.lines[0].page > before.lines[-1].page + _PAGES_OF_FIGURES:
        return False
    if not is_same_size(paragraph.size, before.size):
        return not is_same_size(paragraph.size, body.size)
    return is_fragment(paragraph) and paragraph.lines[0].width < 0.6 * (before.right - before.left)


def _has_turned(last: Line, first: Line) -> bool:
    """To another column or page."""
    return first.page != last.page or first.y < last.y or first.left > last.right


def _goes_on(before: Paragraph, paragraph: Paragraph, between: set[Kind], body: Body) -> bool:
    last, first = before.lines[-1], paragraph.lines[0]
    is_ended, has_turned = ends_sentence(last.text), _has_turned(last, first)
    is_full, is_lower = before.is_full_before(first), starts_in_lower_case(first)
    if not is_same_size(before.size, paragraph.size) or first.page > last.page + _PAGES_OF_FIGURES:
        return False
    if paragraph.kind is not Kind.PARAGRAPH:
        # A last line that stands alone may pass for anything.
        is_closed = ends_sentence(first.text) or first.text.endswith(":")
        is_tail = len(paragraph.lines) == 1 and is_closed and len(first.text) < 30
        is_item = paragraph.kind is Kind.LIST_ITEM and len(first.text) > 8
        is_next = has_turned and between <= {Kind.FOOTNOTE} and paragraph.kind is not Kind.FOOTNOTE
        return is_tail and is_next and is_full and not (is_ended or is_item or first.is_bold)
    if not has_turned and not between:
        is_near = first.y - last.y < 3 * first.size and abs(first.left - before.left) < first.size
        is_open = is_full and not is_ended and not last.text.endswith(":")
        return (
            is_near
            and is_open
            and (is_lower or (len(before.lines) == 1 and last.width > 0.9 * body.width))
        )
    is_float = has_turned or Kind.CAPTION in between or between == {Kind.PARAGRAPH}
    if not is_float or (Kind.CODE in between and Kind.CAPTION not in between and not is_full):
        return False
    if is_lower:
        return (is_full or (not is_ended and between <= {Kind.FOOTNOTE})) and (
            not is_ended or Kind.CODE not in between
        )
    if Kind.HEADING in between or first.is_bold > last.is_bold or not is_full:
        return False
    if is_ended or last.text.endswith(":"):  # the full stop may be an abbreviation's
        is_flush = last.right > before.right - last.size and first.left < paragraph.left + 2
        return is_flush and between <= {Kind.FOOTNOTE} and not is_fragment(paragraph)
    return not (is_fragment(paragraph) and between - {Kind.FOOTNOTE})
