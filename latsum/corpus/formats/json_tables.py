"""JSON Lines, and the shapes that a table takes in one JSON value."""

import json
from collections.abc import Callable, Iterable, Iterator
from itertools import islice
from typing import Any

from latsum.corpus.formats.decoding import open_text
from latsum.corpus.formats.rows import Request, Row, Table, absent_columns, require_columns
from latsum.errors import LatsumError

_Objects = Iterable[tuple[str, dict[str, object]]]  # each with its place

_LINES_FIX = "JSON Lines has one whole object, {...}, on each line."
_JSON_FIX = "Save it as a list of objects, [{...}, {...}], one for each row."

# Numbers keep their spelling, as in a CSV file. pandas writes NaN for a missing value.
_AS_TEXT = json.JSONDecoder(parse_int=str, parse_float=str, parse_constant=lambda _: None)
_TYPED = json.JSONDecoder(parse_constant=lambda _: None)


def read_json_lines(request: Request) -> Table:
    return _table(request, lambda: _lines(request))


def read_json(request: Request) -> Table:
    with open_text(request.path, request.encoding) as file:
        opening = list(islice(filter(None, map(str.strip, file)), 2))
    # Several libraries give JSON Lines the suffix .json.
    if not opening or (
        len(opening) == 2 and opening[0][0] + opening[0][-1] + opening[1][0] == "{}{"
    ):
        return read_json_lines(request)
    with open_text(request.path, request.encoding) as file:
        items = _items(_decode(file.read(), request), request)
    objects = [(f"row {number}", item) for number, item in enumerate(items, 1)]
    for place, item in objects:
        if not isinstance(item, dict):
            raise LatsumError(f"{request.path}, {place} is not an object. {_JSON_FIX}")
    return _table(request, lambda: objects)


def _items(value: Any, request: Request) -> list[Any]:
    """The rows of a list, of an object around one list, or of an object of columns."""
    if not isinstance(value, dict):
        return value if isinstance(value, list) else [value]
    members = value.values()
    if not request.required or absent_columns(value, request.required):
        lists = [key for key, m in value.items() if m and type(m) is list and type(m[0]) is dict]
        if len(lists) > 1:
            raise LatsumError(
                f"{request.path} holds several lists of rows: {', '.join(map(repr, lists))}. "
                "Save each as a file of its own."
            )
        if lists:
            return list(value[lists[0]])
    if all(isinstance(member, dict) for member in members):  # pandas writes this by default
        labels = dict.fromkeys(label for member in members for label in member)
        return [{key: member.get(label) for key, member in value.items()} for label in labels]
    if all(isinstance(member, list) for member in members) and len(set(map(len, members))) == 1:
        return [dict(zip(value, cells, strict=True)) for cells in zip(*members, strict=True)]
    return [value]


def _lines(request: Request) -> _Objects:
    with open_text(request.path, request.encoding) as file:
        for number, line in enumerate(file, 1):
            if line.strip():
                item = _decode(line, request, number)
                if not isinstance(item, dict):
                    raise LatsumError(
                        f"{request.path}, line {number} is not an object. {_LINES_FIX}"
                    )
                yield f"line {number}", item


def _decode(text: str, request: Request, line: int | None = None) -> Any:
    try:
        return (_TYPED if request.whole else _AS_TEXT).decode(text)
    except (ValueError, RecursionError) as error:
        cause = getattr(error, "msg", "too deeply nested, or with too long a number")
        fix = _LINES_FIX if line else _JSON_FIX
        line = line or getattr(error, "lineno", 1)
        raise LatsumError(f"{request.path}, line {line} is not JSON ({cause}). {fix}") from error


def _table(request: Request, objects: Callable[[], _Objects]) -> Table:
    # Some writers leave out null values, so a column is missing only if no row has it.
    seen: dict[str, None] = {}
    for _, item in objects():
        seen |= dict.fromkeys(item)
        if not request.whole and not absent_columns(seen, request.required):
            break
    columns = list(seen)
    require_columns(columns, request.required, str(request.path))

    def rows() -> Iterator[Row]:
        for number, (line, item) in enumerate(objects(), 1):
            place, names = f"{request.path}, {line}", list(item)
            cells = {name: item[names[i]] for name, i in request.positions(names, place).items()}
            yield Row(number, place, cells, [item.get(column) for column in columns])

    return Table(columns, rows())
