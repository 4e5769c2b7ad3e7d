"""Lists that were saved as text, as pandas saves them in a CSV or an Excel cell."""

import ast
import json
import re
from contextlib import suppress

from latsum.errors import LatsumError

_STRING = r"""'(?:[^'\\\n\0]++|\\[\\'nrtxuU])*+'|"(?:[^"\\\n\0]++|\\[\\'nrtxuU])*+\""""
# NumPy puts no commas between items, and wraps inner lists in `array(...)` or `list(...)`.
_TOKEN = re.compile(
    rf"""(?P<string>{_STRING}) | (?P<open>\[) | (?P<close>\]) | (?P<null>None|nan|<NA>)
    | [\s,()]+ | array | list | np\.str_ | dtype=(?:object|'<U\d+') | (?P<other>.)""",
    re.VERBOSE,
)
_OPENING = re.compile(
    r"""\s*+\[[\s\[]*+(?:['"\]]|None\b|nan\b|null\b|<NA>|(?:array|list|np\.str_)\()"""
)
_TUPLE = re.compile(rf"\((?:{_STRING}),(?: (?:{_STRING}),?)*+\)")
_DEEPEST = 2  # several texts, each a list of sentences


def as_list(cell: str, place: str) -> object:
    """The list of texts that a cell spells. Any other cell comes back as it is."""
    text = f"[{cell[1:-1]}]" if cell.startswith("(") and _TUPLE.fullmatch(cell) else cell
    if not _OPENING.match(text) or not text.rstrip().endswith("]"):
        return cell
    with suppress(ValueError, RecursionError):
        return json.loads(text)
    with suppress(ValueError, SyntaxError):
        return _parse(text)
    if text.rstrip().endswith(("']", '"]')):
        raise LatsumError(
            f"{place}: the cell looks like a list of texts, but is cut short or damaged. "
            "Save the table as Parquet or JSON Lines, which keep lists whole."
        )
    return cell


def _parse(text: str) -> object:
    outermost: list[object] = []
    lists = [outermost]
    for token in _TOKEN.finditer(text):
        if token["open"] and len(lists) <= _DEEPEST:
            inner: list[object] = []
            lists[-1].append(inner)
            lists.append(inner)
        elif token["close"] and len(lists) > 1:
            lists.pop()
        elif token["string"] or token["null"]:
            lists[-1].append(ast.literal_eval(token["string"] or "None"))
        elif token.lastgroup:
            raise ValueError(token[0])
    if len(lists) > 1 or len(outermost) != 1:
        raise ValueError("not one whole list")
    return outermost[0]
