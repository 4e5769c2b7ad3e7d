"""Page numbers, running headers and footers, in plain text that was once on pages."""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import islice

from latsum.structure.cues import TITLE_CHARACTERS, ends_sentence, has_word, section_depth
from latsum.structure.document import Block, Kind

_PAGE = r"(?i:page|seite|página|pagina|pág\.|sida|side|sivu|strona|strana|страница|стр\.)"
_NUMBER = r"\d{1,4}"
_PAGE_NUMBER = re.compile(
    rf"(?:[-–—\[] ?)?(?:{_PAGE} {_NUMBER}(?: ?(?:/|\w{{1,3}}) ?{_NUMBER})?|{_NUMBER}(?: ?/ ?\d+)?)"
    rf"(?: ?[-–—\]])?|第 ?{_NUMBER} ?[页頁]"
)
_FOOTER = re.compile(rf"(?:\[{_PAGE} \w+\]|(?:  |\t|[-–—|·] ){_PAGE} \d+(?: \w{{1,3}} \d+)?)\Z")
_NUMBER_ENDS = (*"0123456789]-–—页頁",)
_OUTER_NUMBER = re.compile(r"\A\d+ | \d+\Z")
_LINE = re.compile(r"\f|\S(?:[^\r\n\f]*\S)?")
_ROMAN = re.compile(r"[ivx]{1,6}")
_TAIL = 30
_DEEPEST = 3  # lines from a page's edge


def page_turns(text: str) -> list[tuple[int, int]]:
    """Only form feeds tell the pages for certain."""
    feeds = [feed.end() for feed in re.finditer("\f", text)]
    return [(start, page) for page, start in enumerate([0, *feeds], 1)] if feeds else []


def furniture_blocks(text: str) -> list[Block]:
    """A page ends at a form feed or a page number. What recurs beside those is furniture."""
    if "\f" not in text and not any(map(_is_page_number, text.splitlines())):
        return []
    lines = list(_LINE.finditer(text))
    if len(lines) < 2:
        return []
    edges = {n for n in range(len(lines)) if _is_edge(text, lines, n)}
    borders = [_border(lines, edges, edge, step) for edge in edges for step in (-1, 1)]
    if edges:
        borders += [_border(lines, edges, -1, 1), _border(lines, edges, len(lines), -1)]
    keys = {n: _key(lines[n][0]) for border in borders for n in border}
    counts = Counter(keys.values())
    fewest = 2 if sum(lines[edge][0] == "\f" for edge in edges) or len(edges) < 4 else 3

    found = {edge for edge in edges if lines[edge][0] != "\f"}
    for border in borders:
        for depth, n in enumerate(border):
            # Further in, a heading or a sentence may recur by chance.
            needed = max(fewest, len(edges) // 8) if depth else fewest
            if counts[keys[n]] < needed and not _ROMAN.fullmatch(lines[n][0]):
                break
            found.add(n)
    return [Block(Kind.FURNITURE, *lines[n].span()) for n in sorted(found)]


def _is_page_number(line: str) -> bool:
    line = line.strip()
    if not line.endswith(_NUMBER_ENDS) or len(line) > TITLE_CHARACTERS:
        return False
    return bool(_PAGE_NUMBER.fullmatch(line) or _FOOTER.search(line[-_TAIL:]))


def _is_edge(text: str, lines: list[re.Match[str]], n: int) -> bool:
    line = lines[n][0]
    if line == "\f" or not _is_page_number(line):
        return line == "\f"

    def is_set_apart(first: int) -> bool:
        if first < 0 or first + 1 == len(lines):
            return True
        above, below = lines[first : first + 2]
        return "\f" in (above[0], below[0]) or text.count("\n", above.end(), below.start()) > 1

    # Wrapping can leave a bare number alone on a line too.
    is_at_feed = any(other[0] == "\f" for other in lines[max(0, n - 1) : n + 2])
    is_alone = len(line) < len("1999") and is_set_apart(n - 1) and is_set_apart(n)
    return not line.strip("[]").isdigit() or is_at_feed or is_alone


def _border(lines: list[re.Match[str]], edges: set[int], edge: int, step: int) -> list[int]:
    def inwards() -> Iterator[int]:
        n = edge + step
        while 0 <= n < len(lines) and n not in edges and has_word(lines[n][0]):
            yield n
            n += step

    return list(islice(inwards(), _DEEPEST))


def _key(line: str) -> str:
    """A header differs in its page's number, but `Chapter 2` is not `Chapter 3`."""
    line = " ".join(line.split())
    if ends_sentence(line) or (section_depth(line) and not line[0].isdigit()):
        return line
    return _OUTER_NUMBER.sub("", line)
