"""The one decoder of tables that every command shares: Parquet, CSV, TSV and JSON Lines."""

import json
from collections.abc import Iterator, Sequence
from pathlib import Path

from latsum.corpus.decoding import open_text
from latsum.corpus.delimited import read_delimited
from latsum.corpus.rows import Row, absent_columns, find_columns, require_columns
from latsum.errors import LatsumError

_PlacedCells = Iterator[tuple[str, dict[str, object]]]


def read_rows(
    path: Path, required: Sequence[str], optional: Sequence[str] = (), *, encoding: str = "utf-8"
) -> Iterator[Row]:
    """Stream the named columns. What a blank cell means is the caller's choice."""
    if not is_table(path):
        raise LatsumError(f"{path} is not named as a table: use one of {', '.join(_READERS)}.")
    rows = _READERS[path.suffix.lower()](path, required, optional, encoding)
    for number, (place, cells) in enumerate(rows, 1):
        yield Row(number, f"{path}, {place}", cells)


def is_table(path: Path) -> bool:
    return path.suffix.lower() in _READERS


def _read_parquet(
    path: Path, required: Sequence[str], optional: Sequence[str], encoding: str
) -> _PlacedCells:
    import pyarrow as pa
    import pyarrow.parquet as pq

    with path.open("rb") as stream:
        try:
            # Buffered, so that a file of one huge row group is not loaded whole.
            file = pq.ParquetFile(stream, buffer_size=1 << 20, pre_buffer=False)
            names = file.schema_arrow.names
            require_columns(names, required, str(path))
            positions = find_columns(names, [*required, *optional], str(path))
            columns = sorted({names[i] for i in positions.values()})
            batches = file.iter_batches(256, columns=columns, use_threads=False)
            for number, row in enumerate((r for batch in batches for r in batch.to_pylist()), 1):
                yield f"row {number}", {column: row[names[i]] for column, i in positions.items()}
        except (pa.ArrowException, OSError, UnicodeError) as error:
            raise LatsumError(
                f"{path} is damaged or is not Parquet. Copy or save it again. ({error})"
            ) from error


def _read_json_lines(
    path: Path, required: Sequence[str], optional: Sequence[str], encoding: str
) -> _PlacedCells:
    # Some writers leave out null values, so a column is missing only if no line has it.
    seen: dict[str, object] = {}
    for _, row in _json_objects(path, encoding):
        seen |= row
        if not absent_columns(seen, required):
            break
    require_columns(list(seen), required, str(path))

    for place, row in _json_objects(path, encoding):
        names = list(row)
        positions = find_columns(names, [*required, *optional], f"{path}, {place}")
        yield place, {column: row[names[i]] for column, i in positions.items()}


def _json_objects(path: Path, encoding: str) -> _PlacedCells:
    # Numbers keep their spelling, as in a CSV file. pandas writes NaN for a missing value.
    decoder = json.JSONDecoder(parse_int=str, parse_float=str, parse_constant=lambda _: None)
    fix = "JSON Lines has one whole object, {...}, on each line."
    with open_text(path, encoding) as file:
        for number, line in enumerate(file, 1):
            if not line.strip():
                continue
            try:
                row = decoder.decode(line)
            except (json.JSONDecodeError, RecursionError) as error:
                cause = getattr(error, "msg", "nested too deeply")
                raise LatsumError(f"{path}, line {number} is not JSON ({cause}). {fix}") from error
            if not isinstance(row, dict):
                raise LatsumError(f"{path}, line {number} is not an object. {fix}")
            yield f"line {number}", row


_READERS = {
    ".parquet": _read_parquet,
    ".csv": read_delimited,
    ".tsv": read_delimited,
    ".jsonl": _read_json_lines,
    ".ndjson": _read_json_lines,
}
