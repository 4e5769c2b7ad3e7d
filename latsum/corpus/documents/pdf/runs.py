"""A page's words, with their places and fonts, in the order in which the file draws them."""

import ctypes
import math
import re
import struct
import sys
from collections import Counter, deque
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing
from functools import lru_cache
from itertools import groupby, pairwise, repeat
from typing import Any, NamedTuple

import pypdfium2.raw as pdfium

from latsum.corpus.documents.line_ends import UNSPACED

# PDFium gives U+FFFE for a hyphen at a line's end, and no line break after it.
_WORD = re.compile("[^ \t\r\n\xa0\ufffe\x02]+[\ufffe\x02]?|[\ufffe\x02]")
_IDEOGRAPH = re.compile("[\u3040-\u30ff\u3400-\u9fff]")
# A font's flags and weight are often wrong, so its name decides. The short names are TeX's.
_BOLD = re.compile(rb"bold|black|heavy|demi|-medi(?!um)|cmbx|cmb10|ssbx|sfbx|sfsx|\.b$|tb$", re.I)
_FIXED = re.compile(rb"mono(?!type)|monl|courier|cursor|consol|menlo|typewr|[a-z1]tt\d*$", re.I)


class Style(NamedTuple):
    size: float
    is_bold: bool
    is_fixed_width: bool
    quarter_turns: int | None  # None for a slant, such as a watermark's


_NO_STYLE = Style(1, False, False, 0)


class Run(NamedTuple):
    """Words in one style, with no more than a space between them. Places are in points."""

    text: str
    left: float
    right: float
    y: float  # of the baseline, growing down the page
    style: Style
    is_spaced: bool  # from the run before it


class PageRuns(NamedTuple):
    runs: list[Run]
    top: float
    bottom: float


def _untyped(function: Any, result: Any, *arguments: Any) -> Any:
    """The same function with plain addresses, which takes half as long a call."""
    return ctypes.cast(function, ctypes.PYFUNCTYPE(result, *arguments))


_ADDRESS, _INT = ctypes.c_void_p, ctypes.c_int
_object_at = _untyped(pdfium.FPDFText_GetTextObject, _ADDRESS, _ADDRESS, _INT)
_origin_at = _untyped(pdfium.FPDFText_GetCharOrigin, _INT, _ADDRESS, _INT, _ADDRESS, _ADDRESS)
_box_at = _untyped(pdfium.FPDFText_GetLooseCharBox, _INT, _ADDRESS, _INT, _ADDRESS)
_matrix_at = _untyped(pdfium.FPDFText_GetMatrix, _INT, _ADDRESS, _INT, _ADDRESS)
_size_at = _untyped(pdfium.FPDFText_GetFontSize, ctypes.c_double, _ADDRESS, _INT)
_font_of = _untyped(pdfium.FPDFTextObj_GetFont, _ADDRESS, _ADDRESS)
_is_generated = _untyped(pdfium.FPDFText_IsGenerated, _INT, _ADDRESS, _INT)
_code_at = _untyped(pdfium.FPDFText_GetUnicode, ctypes.c_uint, _ADDRESS, _INT)


def page_runs(page: Any) -> PageRuns:
    """Turned upright, and without text that runs another way, such as a stamp in the margin."""
    with closing(page.get_textpage()) as text_page:
        runs = list(_runs(text_page.raw))
    letters = Counter[int | None]()
    for style, group in groupby(runs, key=lambda run: run.style):
        letters[style.quarter_turns] += sum(len(run.text) for run in group)
    turns = max(range(4), key=letters.__getitem__)
    left, bottom, right, top = page.get_bbox()
    edges = _upright(left, bottom, turns)[1], _upright(right, top, turns)[1]
    return PageRuns([run for run in runs if run.style.quarter_turns == turns], *sorted(edges))


def _upright(x: float, y: float, turns: int | None) -> tuple[float, float]:
    return ((x, -y), (y, x), (-x, y), (-y, -x))[turns or 0]


def _runs(text_page: Any) -> Iterator[Run]:
    handle = ctypes.cast(text_page, _ADDRESS).value
    text = _characters(text_page)
    spans, objects = _drawn_words(handle, text)
    styles = _styles(
        text_page, {each: start for (start, _), each in zip(spans, objects, strict=True)}
    )
    if _is_written_downward(handle, text):
        pairs = zip(spans, objects, strict=True)
        sizes = {
            styles[each].size for (at, _), each in pairs if each and _IDEOGRAPH.match(text, at)
        }
        upright = [
            each for each, own in styles.items() if own.size in sizes and not own.quarter_turns
        ]
        styles |= {each: styles[each]._replace(quarter_turns=3) for each in upright}
    origins = (ctypes.c_double * (2 * len(spans)))()
    xs, ys = (range(ctypes.addressof(origins) + offset, sys.maxsize, 16) for offset in (0, 8))
    _call_all(_origin_at, repeat(handle), (start for start, _ in spans), xs, ys)
    boxes = _boxes(handle, [end - 1 for _, end in spans])

    # The run that is being gathered. To make a `Run` of each word would double the time.
    style, first, last, is_spaced = None, 0, 0, False
    left = right = baseline = 0.0
    places = zip(spans, objects, origins[::2], origins[1::2], boxes, strict=True)
    for (start, end), text_object, x, y, box in places:
        own = styles.get(text_object) or style or _NO_STYLE
        if turns := own.quarter_turns:
            x, y = _upright(x, y, turns)
            low, high = sorted(_upright(box[i], box[i + 1], turns)[0] for i in (0, 2))
        else:
            y, low, high = -y, box[0], box[2]
        if own == style and y == baseline and right - 1 < x < right + 0.7 * own.size:
            between = text[last:start]
            if not between or (between == " " and max(text[last - 1], text[start]) < "\u2e80"):
                last, right = end, high
                continue
        if style:
            yield Run(text[first:last], left, right, baseline, style, is_spaced)
        is_spaced = start != last
        # PDFium takes any gap for a space, which in Chinese and Japanese it seldom is.
        if is_spaced and start and UNSPACED.search(text[last - 1] + text[start]):
            is_spaced = not _is_generated(handle, start - 1)
        style, first, last = own, start, end
        left, right, baseline = min(x, low), max(x, high), y
    if style:
        yield Run(text[first:last], left, right, baseline, style, is_spaced)


def _call_all(function: Any, *arguments: Iterable[Any]) -> None:
    deque(map(function, *arguments), maxlen=0)


def _boxes(handle: int | None, indices: Sequence[int]) -> list[tuple[float, ...]]:
    """Each character's left, top, right and bottom."""
    sides = (ctypes.c_float * (4 * len(indices)))()
    _call_all(_box_at, repeat(handle), indices, range(ctypes.addressof(sides), sys.maxsize, 16))
    return list(struct.iter_unpack("4f", sides))


def _drawn_words(handle: int | None, text: str) -> tuple[list[tuple[int, int]], list[int]]:
    """Each word's span and what draws it, with a word cut wherever that changes."""
    spans, objects = [], []
    for word in _WORD.finditer(text):
        start, end = span = word.span()
        own = _object_at(handle, start)
        if _object_at(handle, end - 1) == own:
            spans.append(span)
            objects.append(own)
            continue
        for own, group in groupby(map(_object_at, repeat(handle), range(start, end))):
            spans.append((start, start := start + len(list(group))))
            objects.append(own)
    return spans, objects


def _styles(text_page: Any, indices: dict[int, int]) -> dict[int, Style]:
    """Of text objects, given the index of a character of each."""
    handle, matrix = ctypes.cast(text_page, _ADDRESS).value, (ctypes.c_float * 6)()
    styles, names = {}, dict[int, bytes]()
    for text_object, index in indices.items():
        if text_object:
            if (font := _font_of(text_object)) not in names:
                names[font] = _font_name(text_page, index)
            _matrix_at(handle, index, matrix)
            styles[text_object] = _style(names[font], _size_at(handle, index), *matrix[:4])
    return styles


def _is_written_downward(handle: int | None, text: str) -> bool:
    """Chinese and Japanese may be, in columns from the right, with each character upright."""
    places = [] if text.isascii() else [each.start() for each in _IDEOGRAPH.finditer(text)]
    boxes = _boxes(handle, places[-100:])
    downward = sum(a[1] - b[1] > 2 * abs(b[0] - a[0]) for a, b in pairwise(boxes))
    return downward > max(5, 0.7 * len(boxes))


def _characters(text_page: Any) -> str:
    """One for each of PDFium's indices."""
    count = max(0, pdfium.FPDFText_CountChars(text_page))
    units = (ctypes.c_ushort * (2 * count + 1))()
    written = pdfium.FPDFText_GetText(text_page, 0, count, units)
    text = bytes(units)[: 2 * max(0, written - 1)].decode("utf-16-le", "surrogatepass")
    if len(text) == count:
        return text
    # The call above leaves some characters out, and gives others as two.
    handle = ctypes.cast(text_page, _ADDRESS).value
    return "".join(chr(min(_code_at(handle, index), 0x10FFFF)) for index in range(count))


def _font_name(text_page: Any, index: int) -> bytes:
    name = ctypes.create_string_buffer(256)
    pdfium.FPDFText_GetFontInfo(text_page, index, name, len(name), None)
    return name.value.rpartition(b"+")[2]


@lru_cache(1024)
def _style(font: bytes, size: float, a: float, b: float, c: float, d: float) -> Style:
    """The four numbers are the matrix that scales and turns the font."""
    turns = math.atan2(b, a) / (math.pi / 2) if b or a < 0 else 0
    scale = abs(a * d - b * c) / (math.hypot(a, b) or 1)
    quarter_turns = round(turns) % 4 if abs(turns - round(turns)) < 0.1 else None
    size = max(round(abs(size) * scale, 1), 0.1)
    return Style(size, bool(_BOLD.search(font)), bool(_FIXED.search(font)), quarter_turns)
