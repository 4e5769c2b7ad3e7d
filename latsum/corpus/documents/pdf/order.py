"""The order in which a page's lines are read."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from latsum.corpus.documents.pdf.lines import NARROWEST_COLUMN, Line

_DEEPEST = 8


class _Box(NamedTuple):
    """Lines that the file draws one below another. Those are surely read together."""

    number: int
    left: float
    right: float
    top: float
    bottom: float
    lines: list[Line]


def in_reading_order(lines: Sequence[Line]) -> list[Line]:
    """Cut the page at gutters, and else between bands. Where neither cuts, follow the file."""
    stacks: list[list[Line]] = []
    for line in lines:
        above = stacks[-1][-1] if stacks else None
        if above and above.overlaps(line) and 0 < line.y - above.y < 1.7 * line.size:
            stacks[-1].append(line)
        else:
            stacks.append([line])
    boxes = [
        _Box(
            number,
            min(line.left for line in stack),
            max(line.right - min(line.size, line.width / 2) for line in stack),  # may be overfull
            stack[0].y - 0.7 * stack[0].size,
            stack[-1].y + 0.1 * stack[-1].size,
            stack,
        )
        for number, stack in enumerate(stacks)
    ]
    return [line for box in _ordered(boxes, _DEEPEST) for line in box.lines]


def _ordered(boxes: list[_Box], depth: int) -> list[_Box]:
    parts = _columns(boxes)
    if len(parts) == 1:
        parts = _bands(boxes)
    if len(parts) == 1 or not depth:
        return sorted(boxes)
    return [box for part in parts for box in _ordered(part, depth - 1)]


def _between_gaps(
    boxes: Sequence[_Box], extent: Callable[[_Box], tuple[float, float]]
) -> list[list[_Box]]:
    """Groups that overlap along one axis, on which `extent` gives a box's start and end."""
    groups: list[list[_Box]] = []
    edge = float("-inf")
    for box in sorted(boxes, key=lambda box: extent(box)[0]):
        start, end = extent(box)
        if start > edge:
            groups.append([])
        groups[-1].append(box)
        edge = max(edge, end)
    return groups


def _columns(boxes: list[_Box]) -> list[list[_Box]]:
    """Only running text makes a column. What is narrower, such as a label, stays by its text."""
    columns: list[list[_Box]] = [[]]
    has_text = False
    for group in _between_gaps(boxes, lambda box: (box.left, box.right)):
        is_text = any(map(_is_text, group))
        if is_text and has_text:
            columns.append([])
        columns[-1] += group
        has_text |= is_text
    if len(columns) > 1 and _is_right_to_left(boxes):
        columns.reverse()
    return columns


def _is_text(box: _Box) -> bool:
    if box.lines[0].text[0].islower() and box.lines[-1].text.endswith("."):
        return True  # a sentence's end may be all that a column holds
    return any(line.width > NARROWEST_COLUMN * line.size for line in box.lines)


def _is_right_to_left(boxes: Sequence[_Box]) -> bool:
    middles = [line.text[len(line.text) // 2] for box in boxes for line in box.lines]
    return 2 * sum("\u0590" <= letter <= "\u08ff" for letter in middles) > len(middles)


def _bands(boxes: list[_Box]) -> list[list[_Box]]:
    """From the top down. Strips that share a gutter stay together, so that their columns do."""
    strips = _between_gaps(boxes, lambda box: (box.top, box.bottom))
    bands: list[list[_Box]] = []
    for strip in strips:
        if bands and len(_columns(bands[-1] + strip)) >= len(_columns(bands[-1])) > 1:
            bands[-1] += strip
            continue
        # One column may start above the other, as below a figure.
        while bands and len(_columns(bands[-1] + strip)) >= len(_columns(strip)) > 1:
            if len(_columns(bands[-1])) > 1:
                break
            strip = bands.pop() + strip
        bands.append(strip)
    return bands
