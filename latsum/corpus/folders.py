"""A corpus as tables: one, or a folder of them."""

import logging
import os
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from latsum.corpus.documents.files import is_document
from latsum.corpus.formats.rows import Row
from latsum.corpus.formats.tables import read_rows
from latsum.corpus.named_files import (
    UNREADABLE,
    DocumentStore,
    as_spelt_on_disk,
    check_named_file,
    file_name,
    place_in_corpus,
)
from latsum.corpus.records import SPLITS, Example, Split, is_blank
from latsum.corpus.sources import Corpus, given_splits
from latsum.corpus.splits import SplitFile, split_called
from latsum.errors import LatsumError

logger = logging.getLogger(__name__)

# `source: tables` reads no more than this, so that a workbook or a JSON file of statistics that
# lies beside a project's tables cannot enter its corpus.
_SUFFIXES = (".parquet", ".csv", ".tsv", ".jsonl", ".ndjson")
_PREFIXES = {"train": ("train",), "validation": ("val", "dev"), "test": ("test",)}
_LAYOUT = (
    "It needs train*, validation* and test* files, as Parquet, CSV, TSV or JSON Lines. "
    "For any other layout, set download.source to `file`."
)


@dataclass(frozen=True)
class Columns:
    document: str
    summaries: Sequence[str]
    id: str | None = None  # a table may lack it
    split: str | None = None
    names_files: bool = False  # `document` holds a file's name, and not its text


def table_source(
    name: str,
    tables: Sequence[SplitFile],
    columns: Columns,
    encoding: str,
    watched: Path | None = None,
) -> Corpus:
    """With `watched`, the files that the tables name are read from that folder alone."""
    store = DocumentStore(encoding) if columns.names_files else None

    def examples() -> Iterator[Example]:
        named = Counter[str]()
        for table in tables:
            for row, example in _examples(table, columns, encoding):
                if store and (file := file_name(row, columns.document)):
                    named[file] += 1
                    if not (columns.id and row.text(columns.id).strip()):
                        repeat = f" ({named[file]})" if named[file] > 1 else ""
                        example = replace(example, id=file + repeat)
                    example = _with_file(example, _locate(file, row, table, watched), store)
                yield example

    if columns.split:
        rows = (example for table in tables for _, example in _examples(table, columns, encoding))
        return Corpus(name, examples, given_splits(example.split for example in rows))
    for table in tables:
        if table.split:
            logger.info("Reading %s as %s", table.name, table.split)
    return Corpus(name, examples, given_splits(table.split for table in tables))


def split_tables(folder: Path) -> list[SplitFile]:
    """The training tables, then validation, then test; a split's files in name order."""
    if not folder.is_dir():
        problem = "is not a folder" if folder.exists() else "does not exist"
        raise LatsumError(f"The corpus folder {folder} {problem}. {_LAYOUT}")
    paths = sorted(path for path in folder.iterdir() if path.suffix.lower() in _SUFFIXES)
    tables = [
        SplitFile(path, path.name, split)
        for split in SPLITS
        for path in paths
        if path.name.lower().startswith(_PREFIXES[split])
    ]
    if absent := [split for split in SPLITS if all(table.split != split for table in tables)]:
        found = ", ".join(path.name for path in paths) or "none"
        raise LatsumError(
            f"{folder} has no {' or '.join(absent)} table. {_LAYOUT} Tables found: {found}."
        )
    return tables


def _locate(file: str, row: Row, table: SplitFile, watched: Path | None) -> Path:
    beside = as_spelt_on_disk(table.path.parent / file)
    path = as_spelt_on_disk(watched / place_in_corpus(file, table.name)) if watched else beside
    if os.path.isfile(beside) and not os.path.isfile(path):  # noqa: PTH113
        raise LatsumError(
            f"{row.place}: {file} lies outside {watched}, or is not named from the table's "
            "folder, so DVC would miss a change to it. Move it there, or use `latsum init`."
        )
    check_named_file(path, file, row.place)
    return path


def _with_file(example: Example, path: Path, store: DocumentStore) -> Example:
    if (document := store.read(path)) is None:
        return replace(example, exclusion=UNREADABLE)
    return replace(
        example, document=document.text, blocks=document.blocks if is_document(path) else None
    )


def _examples(table: SplitFile, columns: Columns, encoding: str) -> Iterator[tuple[Row, Example]]:
    required = [columns.document, *columns.summaries, *filter(None, [columns.split])]
    optional = [columns.id] if columns.id else []
    for row in read_rows(table.path, required, optional, encoding=encoding):
        document = row.document(columns.document)
        yield (
            row,
            Example(
                row.place,
                table.name,
                _split_of(row, columns.split, document) if columns.split else table.split,
                (columns.id and row.text(columns.id).strip()) or f"{table.name}:{row.number}",
                document,
                [text for column in columns.summaries for text in row.texts(column)],
                row.is_list(columns.document),
            ),
        )


def _split_of(row: Row, column: str, document: str) -> Split | None:
    split = split_called(row.text(column))
    if split is None and not is_blank(document):
        raise LatsumError(
            f"{row.place}: the column {column!r} holds {row.text(column)[:60]!r}, where a split "
            "is needed. Write train, validation or test, or use no split column "
            "(--split-column '', or download.split_column: null)."
        )
    return split
