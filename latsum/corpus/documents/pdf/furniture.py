"""Running headers, footers and page numbers."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from latsum.corpus.documents.pdf.lines import Line
from latsum.structure.cues import ends_sentence

_MOST_ROWS = 4
_MARGIN = 0.22  # of the page's height; TeX leaves that much below its page numbers
_BARE_MARGIN = 0.065  # where no text of the body is likely to be
_NAMES_A_PAGE = re.compile(r"(?:\t|[|·•–-] )(?:[Pp]age \d+(?: of \d+)?|\d+ ?/ ?\d+)$|^Page \d+\b")
_NUMBER = re.compile(r"\d+")
_PAGE_NUMBER = re.compile(
    r"\W*(?:(?:page|pg?|seite|p[aá]gina|p[aá]g|sida|side|strona|стр|страница|第)\W*)?"
    r"(?:\d{1,4}|[ivxl]{1,7})\W*(?:(?:of|von|de|sur|di|van|av|из|z|/|[页頁]\W*共)\s*\d+)?\W*[页頁]?",
    re.IGNORECASE,
)


class Page(NamedTuple):
    lines: list[Line]
    top: float
    bottom: float


class _Row(NamedTuple):
    """The lines on one baseline near a page's edge."""

    page: int
    place: int  # its distance from that edge, which is negative at the bottom
    lines: list[Line]
    is_set_off: bool  # from the next row inward
    is_in_margin: bool  # so plainly that it need not repeat, as on a lone page

    @property
    def text(self) -> str:
        return "\t".join(line.text for line in self.lines)


def without_furniture(pages: Sequence[Page], body_size: float, pitch: float) -> list[list[Line]]:
    """Furniture lies at an edge, apart from the text, and repeats or counts the pages."""
    edges = [_edge(page, is_top, body_size, pitch) for page in pages for is_top in (True, False)]
    rows = [row for edge in edges for row in edge]
    pages_with = defaultdict[tuple[object, int], set[int]](set)
    for row in rows:
        for mark in _marks(row):
            for place in (row.place - 1, row.place, row.place + 1):
                pages_with[mark, place].add(row.page)

    def is_furniture(row: _Row) -> bool:
        if row.is_in_margin or _PAGE_NUMBER.fullmatch(row.text):
            return True
        most = max((len(pages_with[mark, row.place]) for mark in _marks(row)), default=0)
        if row.lines[0].size > 1.2 * body_size:  # as chapters' titles are
            return most > max(1, 0.8 * len(pages))
        return most >= (2 if len(pages) < 8 else 3)

    repeated = {id(row) for row in rows if is_furniture(row)}
    # A header that names its section may appear only once, but it lies where the others do.
    at_place = Counter(row.place for row in rows)
    repeated_at = Counter(row.place for row in rows if id(row) in repeated and row.is_set_off)
    places = {at for at, count in repeated_at.items() if count >= max(2, 0.6 * at_place[at])}

    dropped = set[int]()
    for edge in edges:
        for number, row in enumerate(edge):
            is_in_place = row.place in places and row.lines[0].size < 1.1 * body_size
            if id(row) not in repeated and not (is_in_place and not ends_sentence(row.text)):
                break
            if row.is_set_off:
                dropped.update(id(line) for outer in edge[: number + 1] for line in outer.lines)
    return [[line for line in page.lines if id(line) not in dropped] for page in pages]


def _edge(page: Page, is_top: bool, body_size: float, pitch: float) -> list[_Row]:
    """The outermost rows, from the edge inward."""
    groups: list[list[Line]] = []
    for line in sorted(page.lines, key=lambda line: line.y, reverse=not is_top):
        if groups and abs(line.y - groups[-1][0].y) < 0.5 * line.size:
            groups[-1].append(line)
        elif len(groups) > _MOST_ROWS:
            break
        else:
            groups.append([line])
    rows, height = list[_Row](), page.bottom - page.top
    for lines, inner in zip(groups[:_MOST_ROWS], [*groups[1:], None], strict=False):
        first = lines[0]
        distance = first.y - (page.top if is_top else page.bottom)
        if abs(distance) > _MARGIN * height:
            break
        is_set_off = (
            inner is None
            or abs(inner[0].y - first.y) > 1.15 * pitch
            or first.size < 0.95 * inner[0].size
            or bool(_PAGE_NUMBER.fullmatch(first.text))
            or (not rows and first.size <= body_size and _is_a_label(lines, inner))
        )
        lines = sorted(lines, key=lambda line: line.left)
        text = "\t".join(line.text for line in lines)
        is_small = first.size < 0.95 * body_size
        is_outside = abs(distance) < _BARE_MARGIN * height * (1 if is_small else 0.5)
        is_label = not (
            rows or first.is_bold or first.size > 1.2 * body_size or ends_sentence(text)
        )
        is_in_margin = is_label and is_set_off and (is_outside or bool(_NAMES_A_PAGE.search(text)))
        rows.append(_Row(first.page, round(distance / 2), lines, is_set_off, is_in_margin))
    return rows


def _is_a_label(lines: Sequence[Line], inner: Sequence[Line]) -> bool:
    """A word processor may set a header as close to the text as its lines are to each other."""
    return not lines[0].text[0].islower() and not any(ends_sentence(line.text) for line in lines)


def _marks(row: _Row) -> Iterator[object]:
    """What a row of furniture shares with those of other pages."""
    text = row.text
    numbers = list(_NUMBER.finditer(text))
    if len(text) > 250:
        return
    yield " ".join(text.split())
    for number in numbers if len(numbers) < 12 else []:
        if len(number[0]) > 6:
            continue
        before, after = text[: number.start()], text[number.end() :]
        first_page = int(number[0]) - row.page
        if ends_sentence(text) and "\t" not in text and (not before or len(text) > 60):
            continue  # a footnote, whose number may keep step with the pages, or prose
        yield before.strip(), first_page, after.strip()
        if not after or (not before and after.startswith(("\t", " "))):
            yield first_page
