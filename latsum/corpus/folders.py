"""A corpus as a folder of tables, one or more for each split."""

import logging
from collections.abc import Iterable, Iterator
from pathlib import Path

from latsum.corpus.records import SPLITS, Record, Skipped, Split, check_corpus, keep_or_skip
from latsum.corpus.tables import is_table, read_rows
from latsum.errors import LatsumError

logger = logging.getLogger(__name__)

_PREFIXES = {"train": ("train",), "validation": ("val", "dev"), "test": ("test",)}
_LAYOUT = "It needs train*, validation* and test* files, as Parquet, CSV, TSV or JSON Lines."


def read_split_tables(
    folder: Path, *, document_column: str, summary_column: str, id_column: str, encoding: str
) -> Iterator[Record | Skipped]:
    """Stream the training rows, then validation, then test; a split's files in name order."""
    rows = read_placed_rows(
        _find_tables(folder),
        document_column=document_column,
        summary_column=summary_column,
        id_column=id_column,
        encoding=encoding,
    )
    fix = "Each split needs a row with both a document and a summary."
    return check_corpus(rows, source=str(folder), empty_split_fix=fix)


def read_placed_rows(
    tables: Iterable[tuple[Split, Path]],
    *,
    document_column: str,
    summary_column: str,
    id_column: str,
    encoding: str,
) -> Iterator[tuple[str, Record | Skipped]]:
    for split, path in tables:
        logger.info("Reading %s as %s", path.name, split)
        required = [document_column, summary_column]
        for row in read_rows(path, required, [id_column], encoding=encoding):
            id = row.text(id_column).strip() or f"{path.name}:{row.number}"
            document, references = row.text(document_column), row.texts(summary_column)
            yield row.place, keep_or_skip(split, id, document, references, file=path.name)


def _find_tables(folder: Path) -> list[tuple[Split, Path]]:
    if not folder.is_dir():
        problem = "is not a folder" if folder.exists() else "does not exist"
        raise LatsumError(f"The corpus folder {folder} {problem}. {_LAYOUT}")
    paths = sorted(path for path in folder.iterdir() if is_table(path))
    tables = [
        (split, path)
        for split in SPLITS
        for path in paths
        if path.name.lower().startswith(_PREFIXES[split])
    ]
    if absent := [split for split in SPLITS if split not in dict(tables)]:
        found = ", ".join(path.name for path in paths) or "none"
        raise LatsumError(
            f"{folder} has no {' or '.join(absent)} table. {_LAYOUT} Tables found: {found}."
        )
    return tables
