"""The blocks of a plain or Markdown text: paragraphs, headings and list items."""

import re
from collections.abc import Iterator

_HEADING = re.compile(r"\s*+#{1,6}\s+")
_BULLET = re.compile(r"\s*+(?:[-*+–—]\s+|[•◦▪‣●■·]\s*)")
_NUMBER = re.compile(r"\s*+(?:(\d{1,3})[.)]|\(?([a-z]|\d{1,3})\))\s")
_RULE = re.compile(r"[-=_*~`\s]*+")  # a blank line, an underline, or a row of stars


def block_spans(text: str) -> Iterator[tuple[int, int]]:
    """Spans that no sentence crosses. Bullets and heading signs lie outside; numbers inside.

    Any other line break is taken for hard wrapping.
    """
    start = end = 0
    in_list = False
    previous = ""
    for line in text.splitlines(keepends=True):
        line_start, end = end, end + len(line)
        if _RULE.fullmatch(line):
            yield start, line_start
            start, in_list = end, False
        elif heading := _HEADING.match(line):
            yield start, line_start
            yield line_start + heading.end(), end
            start, in_list = end, False
        elif bullet := _BULLET.match(line):
            yield start, line_start
            start, in_list = line_start + bullet.end(), True
        elif (number := _NUMBER.match(line)) and (
            # Wrapping can also put a number first on its line: `rose to\n45. Then`.
            in_list
            or start == line_start
            or number[number.lastindex or 0] in ("1", "a")
            or previous.rstrip().endswith((".", ":", ";", "!", "?"))
        ):
            yield start, line_start
            start, in_list = line_start, True
        previous = line
    yield start, end
