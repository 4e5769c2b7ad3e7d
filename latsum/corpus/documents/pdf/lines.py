"""A page's runs, joined into lines that each lie within one column."""

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise

from latsum.corpus.documents.line_ends import UNSPACED
from latsum.corpus.documents.pdf.runs import Run, Style
from latsum.corpus.documents.typography import plain_letters, raised

NARROWEST_COLUMN = 9  # in ems, as are the other widths here

# TeX's bitmap fonts name no glyphs, so these come as their places in the font.
_TEX_GLYPHS = dict(zip("\x1b\x1c\x1d\x1e\x1f", ["ff", "fi", "fl", "ffi", "ffl"], strict=True))
_TEX_GLYPHS |= dict(zip("\x0b\x0c\x0e\x0f", ["ff", "fi", "ffi", "ffl"], strict=True))
_TEX_LIGATURE = re.compile(
    f"(?<=[a-zA-Z])[{''.join(_TEX_GLYPHS)}]|[{''.join(_TEX_GLYPHS)}](?=[a-z])"
)
_KANA = re.compile(r"[\u3040-\u30ff\s]+")
_ACCENTS = dict(
    zip("´¨ˆ˜ˇ˘˚¸˝`", "\u0301\u0308\u0302\u0303\u030c\u0306\u030a\u0327\u030b\u0300", strict=True)
)
_LOOSE_ACCENT = re.compile(
    r"([¨ˆ˜ˇ˘˚¸˝]|´(?=[aeiouyıcnzAEIOU])|(?<=[a-z])`(?=[aeiouı]))([a-zA-Zı])"
)


@dataclass(slots=True)
class Line:
    text: str  # with a tab for each gap as wide as a table's
    page: int
    left: float
    right: float
    y: float
    size: float
    is_bold: bool
    is_fixed_width: bool
    first_word_width: float
    opens_note: bool = False

    @property
    def width(self) -> float:
        return self.right - self.left

    def overlaps(self, other: "Line") -> bool:
        """Whether one lies above the other, in part."""
        return self.left < other.right and other.left < self.right


def is_reading_aid(line: Line, body_size: float) -> bool:
    """Small kana above a Japanese word, which would part the lines of its paragraph."""
    return line.size < 0.65 * body_size and _KANA.fullmatch(line.text) is not None


class LineMaker:
    """It remembers the last page's columns, since the next may have too few lines to show them."""

    def __init__(self) -> None:
        self._gutters: set[int] = set()

    def lines(self, runs: Sequence[Run], page: int) -> list[Line]:
        rows = list(_rows(_without_line_numbers(runs)))
        own = _gutters(rows)
        gutters, self._gutters = own | self._gutters, own
        lines = (_line(piece, page) for row in rows for piece in _cut(row, gutters))
        return [line for line in lines if line.text]


def _rows(runs: Sequence[Run]) -> Iterator[list[Run]]:
    """Runs that are drawn one after another on one baseline."""
    row: list[Run] = []
    y = size = 0.0  # of the row's largest run
    for run in runs:
        own = run.style.size
        if row and _is_drop_cap(row, run):
            row[-1] = row[-1]._replace(y=run.y, style=run.style)
            run, y, size = run._replace(is_spaced=False), run.y, own
        elif row and abs(run.y - y) > _leeway(row[-1], run) * max(size, own):
            yield row
            row = []
        if not row or own > size:
            y, size = run.y, own
        row.append(run)
    if row:
        yield row


def _leeway(before: Run, run: Run) -> float:
    """A root or a sum within a line is drawn from well above its baseline."""
    return 0.95 if len(run.text) < 4 and abs(run.left - before.right) < run.style.size else 0.6


def _is_drop_cap(row: Sequence[Run], following: Run) -> bool:
    cap = row[-1]
    return (
        cap.style.size > 1.8 * following.style.size
        and len(row) == len(cap.text.lstrip('“‘"«')) == 1
        and cap.text.isupper()
        and -cap.style.size < following.y - cap.y < 1
        and abs(following.left - cap.right) < following.style.size
    )


def _without_line_numbers(runs: Sequence[Run]) -> Sequence[Run]:
    """Manuscripts and court papers count their lines in a margin, where nothing else stands."""
    margins = defaultdict[int, list[Run]](list)
    for run in runs:
        if run.text.isdecimal() and len(run.text) < 6:
            margins[round(run.right / 12)].append(run)
    for numbers in margins.values():
        numbers.sort(key=lambda run: run.y)
        steps = Counter(int(b.text) - int(a.text) for a, b in pairwise(numbers))
        if max(steps[1], 2 * steps[5]) < max(6, 0.7 * len(numbers)):
            continue
        counted = set(numbers)
        left, right = min(run.left for run in numbers), max(run.right for run in numbers)
        beside = [
            run for run in runs if numbers[0].y <= run.y <= numbers[-1].y and run not in counted
        ]
        words = sum(word.isalpha() for run in beside for word in run.text.split())
        if words > 3 * len(numbers) and not any(
            run.left < right and left < run.right for run in beside
        ):
            runs = [run for run in runs if run not in counted]
    return runs


def _gutters(rows: Sequence[Sequence[Run]]) -> set[int]:
    """Where a column starts: many lines of running text do, and few cells of a table."""
    starts = defaultdict[int, list[bool]](list)
    for row in rows:
        places = [0, *_gaps(row), len(row)]
        is_text = [_is_running(row[start:end]) for start, end in pairwise(places)]
        for number, place in enumerate(places[:-1]):
            starts[round(row[place].left)].append(all(is_text[max(0, number - 1) : number + 1]))
    return {x for x, texts in starts.items() if sum(texts) >= max(3, 0.5 * len(texts))}


def _cut(row: Sequence[Run], gutters: Collection[int]) -> list[Sequence[Run]]:
    """Some programs draw a row across all the columns before they start the next row."""
    cuts = [0]
    for place in _gaps(row):
        least = max(
            row[place - 1].right + 4, row[cuts[-1]].left + NARROWEST_COLUMN * row[0].style.size
        )
        if any(least < x < row[place].left + 2 for x in gutters):
            cuts.append(place)
    return [row[start:end] for start, end in pairwise([*cuts, len(row)])]


def _gaps(row: Sequence[Run]) -> list[int]:
    least = 0.8 * row[0].style.size
    return [i for i in range(1, len(row)) if row[i].left - row[i - 1].right > least]


def _is_running(runs: Sequence[Run]) -> bool:
    return runs[-1].right - runs[0].left > NARROWEST_COLUMN * runs[0].style.size


def _line(row: Sequence[Run], page: int) -> Line:
    letters: dict[Style, int] = {}
    for run in row:
        letters[run.style] = letters.get(run.style, 0) + len(run.text)
    # Code within a line is often set smaller than the line.
    main = max(letters, key=lambda style: letters[style] / (9 if style.is_fixed_width else 1))
    size, total = main.size, sum(letters.values())
    y = next(run.y for run in row if run.style == main)
    # Small capitals are a smaller font on the same baseline.
    if len(letters) > 1 and all(run.text.upper() == run.text for run in row):
        size = max(run.style.size for run in row if abs(run.y - y) < 0.1 * size)

    gaps = [max(b.left - a.right, a.left - b.right) for a, b in pairwise(row)]
    wide = _narrowest_cell_gap(row, gaps, size)
    parts = [raised(row[0].text) if _is_raised(row[0], y, size) else row[0].text]
    for (before, run), gap in zip(pairwise(row), gaps, strict=True):
        # PDFium guesses spaces, and errs where the font changes.
        if UNSPACED.search(before.text[-1] + run.text[0]):
            is_spaced = run.is_spaced or (
                gap > 0.8 * size and (before.text[-1] + run.text[0]).isalnum()
            )
        elif before.style == run.style:
            is_spaced = run.is_spaced or gap > 0.5 * size
        elif min(before.style.size, run.style.size) < 0.9 * size:
            is_spaced = gap > (0.12 if run.is_spaced else 0.3) * size
        else:
            is_spaced = run.is_spaced or (
                gap > 0.19 * size
                and (before.text[-1] + run.text[0]).isalpha()
                and before.text.isascii()
                and run.text.isascii()
            )
        parts.append("\t" if gap > wide else " " * is_spaced)
        parts.append(raised(run.text) if _is_raised(run, y, size) else run.text)

    text = _plain("".join(parts)).strip()
    left, right = min(run.left for run in row), max(run.right for run in row)
    first_word = 2 if UNSPACED.match(text) else len(re.split(r"\s", text, maxsplit=1)[0])
    return Line(
        text,
        page,
        left,
        right,
        y,
        size,
        sum(count for style, count in letters.items() if style.is_bold) > 0.85 * total,
        sum(count for style, count in letters.items() if style.is_fixed_width) > 0.9 * total,
        first_word * min(1.15 * (right - left) / (len(text) or 1), 0.7 * size),
    )


def _narrowest_cell_gap(row: Sequence[Run], gaps: Sequence[float], size: float) -> float:
    spaces = [gap for gap in gaps if gap > 0.15 * size]
    if not spaces or any(" " in run.text for run in row):
        return 1.3 * size
    # Justified text may have wide spaces, but then they are all alike.
    if len(spaces) > 1 and max(spaces) - min(spaces) < 0.15 * size and row[1].text.isalpha():
        return 8 * size
    return min(max(1.3 * size, 2.2 * min(spaces)), 3 * size)


def _is_raised(run: Run, y: float, size: float) -> bool:
    return run.style.size < 0.9 * size and run.y < y - 0.15 * size


def _plain(text: str) -> str:
    """Letters in place of glyphs."""
    if text.isascii() and text.isprintable() and "`" not in text:
        return text
    text = text.replace("\ufffe", "-").replace("\x02", "-")
    text = text.encode("utf-16-le", "surrogatepass").decode("utf-16-le", "replace")
    text = _TEX_LIGATURE.sub(lambda glyph: _TEX_GLYPHS[glyph[0]], text)
    text = _LOOSE_ACCENT.sub(lambda pair: pair[2].replace("ı", "i") + _ACCENTS[pair[1]], text)
    return plain_letters(text) + "\xad" * text.endswith("\xad")
