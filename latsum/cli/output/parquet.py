"""Rows as Parquet. A column whose values have no one type is written as text."""

from collections.abc import Iterable, Sequence
from typing import IO

import pyarrow as pa
import pyarrow.parquet as pq

from latsum.cli.output.cells import Cells, as_text
from latsum.errors import LatsumError

_MISFIT = (pa.ArrowException, OverflowError, UnicodeError)


def write_parquet(
    file: IO[bytes], columns: Sequence[str], known: pa.Schema, batches: Iterable[list[Cells]]
) -> None:
    """`batches` is read twice."""
    found = {name: pa.null() for name in columns if name not in known.names}
    for batch in batches if found else []:
        found = {
            name: _widened(type_, [row.get(name) for row in batch]) for name, type_ in found.items()
        }
    types = dict(zip(known.names, known.types, strict=True)) | found
    schema = pa.schema({name: types[name] for name in columns or types}, known.metadata)
    try:
        with pq.ParquetWriter(file, schema) as writer:
            for batch in batches:
                writer.write_batch(pa.record_batch([_array(batch, f) for f in schema], schema))
    except _MISFIT as error:
        raise LatsumError(
            f"Parquet cannot hold one of the input's values ({error}). Write a .csv file instead."
        ) from error


def _widened(type_: pa.DataType, values: list[object]) -> pa.DataType:
    """A type for both the column so far and these values."""
    kinds = {type(value) for value in values if value is not None}
    # Arrow would take a number among dates for a date, and True among numbers for 1.
    if len(kinds) > 1 and kinds != {int, float}:
        return pa.string()
    try:
        schemas = [pa.schema({"column": each}) for each in (type_, pa.array(values).type)]
        return pa.unify_schemas(schemas, promote_options="permissive").types[0]
    except _MISFIT:
        return pa.string()


def _array(batch: list[Cells], field: pa.Field) -> pa.Array:
    values = [row.get(field.name) for row in batch]
    return pa.array(map(as_text, values) if field.type == pa.string() else values, field.type)
