"""`latsum summarize --output TABLE`: the input's rows, each with its summary."""

import csv
import io
import logging
import pickle
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from pathlib import Path
from tempfile import TemporaryFile
from typing import IO, TYPE_CHECKING

from latsum.cli.output.cells import Cells, delimited_cell
from latsum.cli.output.excel import check_fits_excel, write_excel
from latsum.cli.summarize.reading import Item
from latsum.corpus.formats.rows import Table
from latsum.summary import Summary

if TYPE_CHECKING:
    import pyarrow as pa

logger = logging.getLogger(__name__)

TABLE_FORMATS = ("csv", "tsv", "xlsx", "parquet")

_BATCH_ROWS = 256


def write_table(
    results: Iterable[tuple[Item, Summary]], file: IO[bytes], table_format: str, *, scratch: Path
) -> None:
    """Rows wait on disk, since the columns and their types are known only after the last."""
    layout = _Layout()

    def rows() -> Iterator[Cells]:
        for number, (item, summary) in enumerate(results, 1):
            row = layout.cells(item) | {"summary": str(summary)}
            if table_format == "xlsx":
                check_fits_excel(row, number, item.place)
            yield row

    with TemporaryFile(dir=scratch) as spool:
        remaining, batch_count = rows(), 0
        while batch := list(islice(remaining, _BATCH_ROWS)):
            pickle.dump(batch, spool)
            batch_count += 1

        def batches() -> Iterator[list[Cells]]:
            spool.seek(0)
            return (pickle.load(spool) for _ in range(batch_count))

        columns = [*layout.types, "summary"]
        if table_format == "parquet":
            from latsum.cli.output.parquet import write_parquet

            write_parquet(file, layout.types | {"summary": None}, batches, layout.metadata)
            return
        lines = ([row.get(name) for name in columns] for batch in batches() for row in batch)
        if table_format == "xlsx":
            write_excel(file, columns, lines)
        else:
            _write_delimited(file, "\t" if table_format == "tsv" else ",", columns, lines)


class _Layout:
    """The columns of all the inputs so far."""

    def __init__(self) -> None:
        self.types: dict[str, pa.DataType | None] = {}  # None unless Parquet inputs agree on one
        self.metadata: dict[bytes, bytes] | None = None  # where pandas notes its index and dtypes
        self._table: Table | None = None
        self._names: list[str] = []

    def cells(self, item: Item) -> Cells:
        if item.table is None:
            self.types["id"] = None
            return {"id": item.id.encode(errors="backslashreplace").decode()}
        if item.table is not self._table:
            self._add(item.table)
        return dict(zip(self._names, item.values, strict=True))

    def _add(self, table: Table) -> None:
        schema, names = table.schema, _distinct_names(table.columns)
        if "summary" in table.columns and names != self._names:
            kept = names[table.columns.index("summary")]
            logger.warning("The input already has a column summary. It is kept as %s.", kept)
        self.metadata = schema.metadata if schema and not self.types else None
        for name, type_ in zip(names, schema.types if schema else [None] * len(names), strict=True):
            self.types[name] = type_ if self.types.get(name, type_) == type_ else None
        self._table, self._names = table, names


def _distinct_names(columns: Sequence[str]) -> list[str]:
    """The input's own names, but for `summary` and any repeat."""
    taken, names = {"summary", *columns}, dict[str, None]()
    for column in columns:
        name = column
        if name == "summary" or name in names:
            name = base = "input_summary" if column == "summary" else column
            copy = 1
            while name in taken:
                copy += 1
                name = f"{base}_{copy}"
            taken.add(name)
        names[name] = None
    return list(names)


def _write_delimited(
    file: IO[bytes], separator: str, columns: list[str], lines: Iterable[Sequence[object]]
) -> None:
    text = io.TextIOWrapper(file, encoding="utf-8", errors="backslashreplace", newline="")
    writer = csv.writer(text, delimiter=separator)
    writer.writerow(map(delimited_cell, columns))
    writer.writerows(map(delimited_cell, line) for line in lines)
    text.detach()
