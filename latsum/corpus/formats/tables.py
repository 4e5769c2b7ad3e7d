"""The one decoder of tables that every command shares: CSV, TSV, Excel, JSON and Parquet."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from latsum.corpus.formats.delimited import read_delimited
from latsum.corpus.formats.excel import read_excel
from latsum.corpus.formats.json_tables import read_json, read_json_lines
from latsum.corpus.formats.parquet import read_parquet
from latsum.corpus.formats.rows import Request, Row, Table
from latsum.errors import LatsumError

_READERS = {
    ".parquet": read_parquet,
    ".csv": read_delimited,
    ".tsv": read_delimited,
    ".jsonl": read_json_lines,
    ".ndjson": read_json_lines,
    ".json": read_json,
    ".xlsx": read_excel,
    ".xlsm": read_excel,
}
TABLE_SUFFIXES = tuple(_READERS)


def read_rows(
    path: Path, required: Sequence[str], optional: Sequence[str] = (), *, encoding: str = "utf-8"
) -> Iterator[Row]:
    """Stream the named columns, without a spreadsheet's empty rows.

    What a blank cell means is the caller's choice. `row.document(column)` also takes a list of
    sentences, and `row.is_list(column)` says that its lines are therefore sentences.
    """
    yield from _open(Request(path, required, optional, encoding, whole=False)).rows


def read_whole_table(
    path: Path, required: Sequence[str], optional: Sequence[str] = (), *, encoding: str = "utf-8"
) -> Table:
    """A table with all that it takes to write it back. The header is read and checked at once.

    `table.rows` streams as `read_rows` does, but keeps rows whose cells are all empty
    (`grids.is_empty(row.values)`), and `row.values` has a value for each of `table.columns`. They
    are strings from CSV, and keep their types from Excel, JSON and Parquet; null is None. For
    Parquet, `pa.array(values, field.type)` restores a column, with the fields of `table.schema`.
    """
    return _open(Request(path, required, optional, encoding, whole=True))


def is_table(path: Path) -> bool:
    return path.suffix.lower() in _READERS


def _open(request: Request) -> Table:
    if not is_table(request.path):
        raise LatsumError(
            f"{request.path} is not named as a table: save it as one of {', '.join(_READERS)}."
        )
    return _READERS[request.path.suffix.lower()](request)
