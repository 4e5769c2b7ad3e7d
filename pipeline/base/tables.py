"""The stages' Parquet tables.

Tables with a row for each document share one order and one set of row groups. A row group is
therefore a shard: the same documents in every table.
"""

from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import Any

import pyarrow as pa
import pyarrow.parquet as pq

from latsum.errors import LatsumError

FORMAT_VERSION = 2
_VERSION_KEY = b"latsum.format_version"

Row = Mapping[str, Any]

TEXTS = pa.list_(pa.string())
INDICES = pa.list_(pa.int32())


def open_writer(path: Path, schema: pa.Schema) -> pq.ParquetWriter:
    versioned = schema.with_metadata({_VERSION_KEY: str(FORMAT_VERSION)})
    return pq.ParquetWriter(path, versioned, compression="zstd")


def write_rows(path: Path, schema: pa.Schema, rows: Iterable[Row]) -> None:
    write_table(path, pa.Table.from_pylist(list(rows), schema))


def write_table(path: Path, table: pa.Table) -> None:
    with open_writer(path, table.schema) as writer:
        writer.write_table(table)


def open_table(path: Path) -> pq.ParquetFile:
    table = pq.ParquetFile(path)
    if int((table.schema_arrow.metadata or {}).get(_VERSION_KEY, 0)) > FORMAT_VERSION:
        raise LatsumError(f"{path} was written by a later latsum. Upgrade to read it.")
    return table


def split_file(folder: Path, split: str) -> Path:
    return folder / f"{split}.parquet"


def read_shard(path: Path, shard: int, *columns: str) -> list[list[Any]]:
    """One row group, as a list of values for each column."""
    group = open_table(path).read_row_group(shard, columns=list(columns))
    return [group[column].to_pylist() for column in columns]


def stream_column(path: Path, column: str) -> Iterator[Any]:
    """A column's values, with one row group in memory at a time."""
    table = open_table(path)
    for shard in range(table.num_row_groups):
        yield from table.read_row_group(shard, columns=[column])[column].to_pylist()
