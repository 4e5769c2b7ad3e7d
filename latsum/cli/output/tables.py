"""The one writer of tables: CSV, TSV, Excel, Parquet and JSON Lines."""

import csv
import io
import json
import pickle
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import islice
from pathlib import Path
from tempfile import TemporaryFile
from typing import IO, TYPE_CHECKING

from latsum.cli.output.cells import Cells, delimited_cell
from latsum.cli.output.destinations import check_destination, destination
from latsum.cli.output.excel import write_excel
from latsum.errors import LatsumError

if TYPE_CHECKING:
    import pyarrow as pa

TABLE_FORMATS = ("csv", "tsv", "xlsx", "parquet")

_RESULT_SUFFIXES = (".parquet", ".csv", ".jsonl")
_BATCH_ROWS = 256


def check_table_destination(path: Path, option: str, *, inputs: Iterable[Path]) -> None:
    """For the results of `latsum score` and `latsum label`."""
    if path.suffix.lower() not in _RESULT_SUFFIXES:
        endings = ", ".join(_RESULT_SUFFIXES)
        raise LatsumError(f"Cannot write {option} {path}: its name must end in one of {endings}.")
    check_destination(path, option, inputs=inputs)


def write_rows(
    path: Path | None,
    rows: Iterable[Cells],
    known_types: "Callable[[], pa.Schema]",
    *,
    last_column: str | None = None,
) -> None:
    """In the format that the name gives. With no path, JSON Lines go to standard output.

    Rows may differ in their columns. Only Parquet asks for `known_types`, after the last row, and
    it finds the other columns' types from their values.
    """
    table_format = path.suffix.lower().removeprefix(".") if path else ""
    with destination(path) as file:
        if not path or table_format not in TABLE_FORMATS:
            for row in rows:
                file.write(f"{json.dumps(row)}\n".encode())  # ASCII cannot drive a terminal
            file.flush()
            return
        is_file = path.is_file() or not path.exists()  # and no device, with no room beside it
        with TemporaryFile(dir=path.resolve().parent if is_file else None) as scratch:
            spool = _Spool(scratch, rows)
            columns = sorted(spool.columns, key=lambda name: name == last_column)
            lines = ([row.get(name) for name in columns] for batch in spool for row in batch)
            if table_format == "parquet":
                from latsum.cli.output.parquet import write_parquet

                write_parquet(file, columns, known_types(), spool)
            elif table_format == "xlsx":
                write_excel(file, columns, lines)
            else:
                _write_delimited(file, "\t" if table_format == "tsv" else ",", columns, lines)


class _Spool:
    """Batches of rows that wait on disk, since the columns are known only after the last."""

    def __init__(self, file: IO[bytes], rows: Iterable[Cells]) -> None:
        self._file, self._batch_count = file, 0
        self.columns: dict[str, None] = {}
        rows = iter(rows)
        while batch := list(islice(rows, _BATCH_ROWS)):
            self.columns |= dict.fromkeys(name for row in batch for name in row)
            pickle.dump(batch, file)
            self._batch_count += 1

    def __iter__(self) -> Iterator[list[Cells]]:
        self._file.seek(0)
        return (pickle.load(self._file) for _ in range(self._batch_count))


def _write_delimited(
    file: IO[bytes], separator: str, columns: list[str], lines: Iterable[Sequence[object]]
) -> None:
    with io.TextIOWrapper(file, encoding="utf-8", errors="backslashreplace", newline="") as text:
        writer = csv.writer(text, delimiter=separator)
        writer.writerow(map(delimited_cell, columns))
        writer.writerows(map(delimited_cell, line) for line in lines)
