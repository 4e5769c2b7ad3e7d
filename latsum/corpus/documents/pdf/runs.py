"""A page's words, with their places and fonts, in the order in which the file draws them."""

import ctypes
import math
import re
from collections import Counter
from collections.abc import Iterator
from contextlib import closing
from functools import cache
from itertools import groupby, pairwise
from typing import Any, NamedTuple

import pypdfium2.raw as pdfium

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


class Run(NamedTuple):
    """A word, or a part of one that has a style of its own. Places are in points."""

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
    return ctypes.cast(function, ctypes.CFUNCTYPE(result, *arguments))


_ADDRESS, _INT = ctypes.c_void_p, ctypes.c_int
_object_at = _untyped(pdfium.FPDFText_GetTextObject, _ADDRESS, _ADDRESS, _INT)
_origin_at = _untyped(pdfium.FPDFText_GetCharOrigin, _INT, _ADDRESS, _INT, _ADDRESS, _ADDRESS)
_box_at = _untyped(pdfium.FPDFText_GetLooseCharBox, _INT, _ADDRESS, _INT, _ADDRESS)
_matrix_at = _untyped(pdfium.FPDFText_GetMatrix, _INT, _ADDRESS, _INT, _ADDRESS)
_size_at = _untyped(pdfium.FPDFText_GetFontSize, ctypes.c_double, _ADDRESS, _INT)
_font_of = _untyped(pdfium.FPDFTextObj_GetFont, _ADDRESS, _ADDRESS)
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
    origin, box, matrix = (ctypes.c_double * 2)(), (ctypes.c_float * 4)(), (ctypes.c_float * 6)()
    to_x, to_box, to_matrix = (
        ctypes.addressof(origin),
        ctypes.addressof(box),
        ctypes.addressof(matrix),
    )
    to_y = to_x + ctypes.sizeof(ctypes.c_double)
    is_downward = _is_written_downward(handle, text)
    names: dict[int, bytes] = {}
    drawn, style, previous_end = None, Style(1, False, False, 0), -1

    for word in _WORD.finditer(text):
        start, end = word.span()
        parts = [(_object_at(handle, start), end)]
        if end - start > 1 and _object_at(handle, end - 1) != parts[0][0]:
            objects = groupby(range(start, end), key=lambda index: _object_at(handle, index))
            parts = [(each, max(indices) + 1) for each, indices in objects]
        for text_object, end in parts:
            if text_object and text_object != drawn:
                drawn, font = text_object, _font_of(text_object)
                if font not in names:
                    names[font] = _font_name(text_page, start)
                _matrix_at(handle, start, to_matrix)
                style = _style(names[font], _size_at(handle, start), *matrix[:4])
                if is_downward and style.quarter_turns == 0:
                    style = style._replace(quarter_turns=3)
            _origin_at(handle, start, to_x, to_y)
            _box_at(handle, end - 1, to_box)
            if turns := style.quarter_turns:
                x, y = _upright(origin[0], origin[1], turns)
                left, right = sorted(_upright(box[i], box[i + 1], turns)[0] for i in (0, 2))
            else:
                x, y, left, right = origin[0], -origin[1], box[0], box[2]
            yield Run(text[start:end], min(x, left), max(x, right), y, style, start != previous_end)
            start = previous_end = end


def _is_written_downward(handle: int | None, text: str) -> bool:
    """Chinese and Japanese may be, in columns from the right, with each character upright."""
    places = [] if text.isascii() else [each.start() for each in _IDEOGRAPH.finditer(text)]
    boxes = [(ctypes.c_float * 4)() for _ in places[-100:]]
    for place, box in zip(places[-100:], boxes, strict=True):
        _box_at(handle, place, ctypes.addressof(box))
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


def _style(font: bytes, size: float, a: float, b: float, c: float, d: float) -> Style:
    """The four numbers are the matrix that scales and turns the font."""
    turns = math.atan2(b, a) / (math.pi / 2) if b or a < 0 else 0
    scale = abs(a * d - b * c) / (math.hypot(a, b) or 1)
    quarter_turns = round(turns) % 4 if abs(turns - round(turns)) < 0.1 else None
    return Style(max(round(abs(size) * scale, 1), 0.1), *_weight_and_pitch(font), quarter_turns)


@cache
def _weight_and_pitch(font: bytes) -> tuple[bool, bool]:
    return bool(_BOLD.search(font)), bool(_FIXED.search(font))
