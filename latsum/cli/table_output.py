"""Rows of results as Parquet, CSV or JSON Lines, for `latsum score` and `latsum label`."""

import csv
import io
import json
import os
import shutil
import sys
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from itertools import islice
from pathlib import Path
from typing import IO, TYPE_CHECKING

from latsum.errors import LatsumError

if TYPE_CHECKING:
    import pyarrow as pa

Rows = Iterable[Mapping[str, object]]

_SUFFIXES = (".parquet", ".csv", ".jsonl")
_FORMULA_STARTS = ("=", "+", "-", "@")
_ROW_GROUP = 1024


def check_destination(path: Path, option: str, *, inputs: Iterable[Path]) -> None:
    """Refuse a file now, and not after minutes of work."""
    if path.suffix.lower() not in _SUFFIXES:
        problem = f"its name must end in one of {', '.join(_SUFFIXES)}"
    elif not path.parent.is_dir():
        problem = f"the folder {path.parent} does not exist"
    elif path.exists() and any(path.samefile(file) for file in inputs):
        problem = "it is an input of this command; choose another name"
    elif not all(
        os.access(each, os.W_OK) for each in (path, path.resolve().parent) if each.exists()
    ):
        problem = "you lack permission to write there"
    else:
        return
    raise LatsumError(f"Cannot write {option} {path}: {problem}.")


def write_rows(path: Path | None, rows: Rows, schema: "Callable[[], pa.Schema]") -> None:
    """With no path, JSON Lines go to standard output. Only Parquet asks for the schema."""
    if path is None:
        _write_json_lines(sys.stdout.buffer, rows)
        return
    with _whole_file(path) as file:
        if path.suffix.lower() == ".parquet":
            _write_parquet(file, rows, schema())
        elif path.suffix.lower() == ".csv":
            _write_csv(file, rows)
        else:
            _write_json_lines(file, rows)


@contextmanager
def _whole_file(path: Path) -> Iterator[IO[bytes]]:
    """A file that takes its name only once it is whole."""
    path = path.resolve()
    if path.exists() and not path.is_file():  # a pipe or a device, which must not be replaced
        with path.open("wb") as stream:
            yield stream
        return
    partial = path.with_name(f".latsum-{os.urandom(6).hex()}.partial")
    try:
        with partial.open("xb") as file:
            if path.exists():
                shutil.copymode(path, partial)
            yield file
        partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)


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
            writer.writerow(map(_csv_cell, row.values()))


def _csv_cell(value: object) -> object:
    if isinstance(value, list):
        return json.dumps(value, ensure_ascii=False)
    # The apostrophe keeps a spreadsheet from running the text as a formula.
    return f"'{value}" if isinstance(value, str) and value.startswith(_FORMULA_STARTS) else value


def _write_json_lines(file: IO[bytes], rows: Rows) -> None:
    for row in rows:
        file.write(f"{json.dumps(row)}\n".encode())  # in ASCII, which cannot drive a terminal
    file.flush()
