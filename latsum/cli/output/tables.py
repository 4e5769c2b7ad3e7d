"""Rows of results as Parquet, CSV or JSON Lines, for `latsum score` and `latsum label`."""

import csv
import io
import json
from collections.abc import Callable, Iterable, Mapping
from itertools import islice
from pathlib import Path
from typing import IO, TYPE_CHECKING

from latsum.cli.output.cells import delimited_cell
from latsum.cli.output.destinations import check_destination, destination
from latsum.errors import LatsumError

if TYPE_CHECKING:
    import pyarrow as pa

Rows = Iterable[Mapping[str, object]]

_SUFFIXES = (".parquet", ".csv", ".jsonl")
_ROW_GROUP = 1024


def check_table_destination(path: Path, option: str, *, inputs: Iterable[Path]) -> None:
    if path.suffix.lower() not in _SUFFIXES:
        endings = ", ".join(_SUFFIXES)
        raise LatsumError(f"Cannot write {option} {path}: its name must end in one of {endings}.")
    check_destination(path, option, inputs=inputs)


def write_rows(path: Path | None, rows: Rows, schema: "Callable[[], pa.Schema]") -> None:
    """With no path, JSON Lines go to standard output. Only Parquet asks for the schema."""
    suffix = path and path.suffix.lower()
    with destination(path) as file:
        if suffix == ".parquet":
            _write_parquet(file, rows, schema())
        elif suffix == ".csv":
            _write_csv(file, rows)
        else:
            _write_json_lines(file, rows)


def _write_parquet(file: IO[bytes], rows: Rows, schema: "pa.Schema") -> None:
    import pyarrow as pa
    import pyarrow.parquet as pq

    rows = iter(rows)
    with pq.ParquetWriter(file, schema) as writer:
        while group := list(islice(rows, _ROW_GROUP)):
            writer.write_table(pa.Table.from_pylist(group, schema))


def _write_csv(file: IO[bytes], rows: Rows) -> None:
    with io.TextIOWrapper(file, encoding="utf-8", newline="") as text:
        writer = csv.writer(text)
        for number, row in enumerate(rows):
            if number == 0:
                writer.writerow(row)
            writer.writerow(map(delimited_cell, row.values()))


def _write_json_lines(file: IO[bytes], rows: Rows) -> None:
    for row in rows:
        file.write(f"{json.dumps(row)}\n".encode())  # in ASCII, which cannot drive a terminal
    file.flush()
