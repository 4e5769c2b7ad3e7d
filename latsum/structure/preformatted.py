"""Tables and code in plain text, where only their spacing and their symbols show them."""

import re
from collections.abc import Sequence
from itertools import groupby

from latsum.structure.cues import ends_sentence, has_word

_MARKER = re.compile(r"\s*+(?:(?:[-*+–—•◦▪‣●■·o]|\(?(?:\d[\d.]{0,9}|\w{1,3}[.)])\)?)\s++)?")
# Typists put two spaces after a sentence.
_GAP = re.compile(r"(?<=\S)(?: *\t\s*+| {3,}+|(?<![.!?:;)\"'”])  )(?=\S)")
_BARS = re.compile(r"[|│┃║]")
_BORDER = re.compile(r"[-=+|: \t─-╿]{5,}")
_CODE_LINE = re.compile(
    r"""
      (?:>>>|\$|\#include|\#define|//+|/\*+)\s | \#!/ | \$\$ | \\(?:begin|end)\{ | \#\[
    | (?:def|fn|func|function|class|if|for|while|switch)\ [\w.\ ]*+\(.*[:{)]$
    | import\ [\w.]+;?$ | from\ [\w.]+\ import\ | (?:else|try|finally):$ | return\b\S*(?:\ \S+)?$
    | (?:(?:let|var|const|int|export)\ )?[\w.\[\]*]+\ ?[-+*:|]?=\ ?\S
    | [\w.:!]+\(.*\)[;,]?$ | "[\w-]+":\ | </?\w.*>$ | [\])}]+[;,]?$
    | .*(?:\{|[)\]]\ ?;)$
    """,
    re.VERBOSE,
)
_STATEMENT = re.compile(r"[=(_.*:]\S*;$|= .*;$")
_PHRASE = re.compile(r"(?:(?<!\S)[^\W\d_]{1,20},? ){5}|[\u3040-\u9fff]{8}")
_SYMBOL = re.compile(r"[^\w\s.,'’\"“”!?-]|_")
_LITERAL_FOLLOWS = re.compile(r"(?!\.\. ).*::|\.\. (?:code|sourcecode|math).*")  # reStructuredText
_SYMBOLIC_END = re.compile(r"[=>,] [.!?]+\Z")
_TAIL = 8
_WIDEST = 300  # characters of a row or of a line of code


def table_rows(lines: Sequence[str]) -> list[bool]:
    """Which of these adjacent lines are in a table."""
    gaps = [_gaps(line) for line in lines]
    flags: list[bool] = []
    for is_row, run in groupby(range(len(lines)), lambda n: gaps[n] is not None):
        numbers = list(run)
        is_table = is_row and _is_table([(lines[n], gaps[n] or []) for n in numbers])
        flags += [is_table] * len(numbers)
    return flags


def _gaps(line: str) -> list[tuple[int, int]] | None:
    """The spans between a row's cells. A border has none, and prose has None."""
    if len(line) > _WIDEST:
        return None
    if _BORDER.fullmatch(line):
        return []
    if bars := [bar.span() for bar in _BARS.finditer(line)]:
        return bars
    if "  " not in (body := line.lstrip()) and "\t" not in body:
        return None
    marker = _MARKER.match(line)
    gaps = [gap.span() for gap in _GAP.finditer(line.rstrip("* "))]
    # The space after a list's number parts no cells, unless more cells follow.
    return gaps if marker and gaps and gaps[-1][1] > marker.end() else None


def _is_table(run: list[tuple[str, list[tuple[int, int]]]]) -> bool:
    rows = [(line, gaps) for line, gaps in run if gaps]
    if rows and all(_is_boxed(line.strip()) for line, _ in rows):
        return True
    if len(rows) < 2:
        return False
    # Sentences behind a time or a name are prose, unless a header lines three columns up.
    first, cuts = rows[0]
    has_header = len(cuts) > 1 and "\t" not in first and not ends_sentence(first)
    has_header = has_header and all(cuts[-1][1] in (end for _, end in gaps) for _, gaps in rows)
    if 2 * sum(ends_sentence(line) for line, _ in rows) > len(rows) and not has_header:
        return False
    if all(_BARS.search(line) for line, _ in rows):
        return len({len(gaps) for _, gaps in rows}) == 1
    is_justified = len({len(line) for line, _ in rows}) == 1 and len(run) == len(rows)
    if is_justified and sum(line.split()[-1].islower() for line, _ in rows) > len(rows) / 2:
        return False
    wide = sum("\t" in line.strip() or any(b - a > 2 for a, b in gaps) for line, gaps in rows)
    columns = set.intersection(*({edge for gap in gaps for edge in gap} for _, gaps in rows))
    return wide >= max(2, len(rows) - 1) or (len(rows) > 2 and bool(columns))


def _is_boxed(row: str) -> bool:
    return bool(_BARS.match(row) and _BARS.match(row[-1]))


def is_code(
    lines: Sequence[str], *, is_indented: bool, above: str, follows_code: bool = False
) -> bool:
    """For the lines between two blank ones. `above` is the last line of prose before them."""
    if is_indented and _LITERAL_FOLLOWS.fullmatch(above[-_WIDEST:]):
        return True
    bodies = [line.strip() for line in lines]
    is_commented = bodies[0].startswith(("# ", "//", "/*", ">>> ", "$ "))
    is_expected = is_indented and (follows_code or above.endswith(":"))
    if is_indented and (bodies[0].endswith("{") or (is_expected and is_commented)):
        return True
    if ends_sentence(bodies[-1]) and not _SYMBOLIC_END.search(bodies[-1][-_TAIL:]):
        return False
    statements = sum(map(_is_statement, bodies))
    if not statements and not is_indented:
        return False
    text = "".join(bodies)
    is_symbolic = not has_word(text) or 10 * len(_SYMBOL.findall(text)) > len(text)
    if not is_indented:
        if any(map(_is_sentence, lines)):
            return False
        return 2 * statements > len(bodies) and (statements > 1 or is_symbolic or is_commented)
    if 3 * statements >= len(bodies):
        return True
    if any(map(_PHRASE.search, bodies)) or bodies[0][0] in "-*+•":
        return False
    return (is_symbolic and "`" not in text) or (is_expected and text[0].islower())


def _is_sentence(line: str) -> bool:
    is_ended = ends_sentence(line) or line.endswith(":")
    return line[0].isalpha() and is_ended and not _is_statement(line)


def _is_statement(line: str) -> bool:
    if len(line) > _WIDEST or line.startswith(("- ", "* ")):
        return False
    is_prompt = line.startswith((">>> ", "//"))
    return is_prompt or (
        bool(_CODE_LINE.match(line) or (line.endswith(";") and _STATEMENT.search(line)))
        and not _PHRASE.search(line)
    )
