"""What `latsum summarize` reads: standard input, text files, folders and tables."""

import logging
import os
import sys
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from latsum.corpus.formats.decoding import decoded, open_text
from latsum.corpus.formats.rows import Table, fold, is_empty
from latsum.corpus.formats.stories import HIGHLIGHT_MARK
from latsum.corpus.formats.tables import is_table, read_whole_table
from latsum.corpus.limits import MAX_CHARACTERS
from latsum.errors import LatsumError
from latsum.summarizing import InputText, in_language, language_of

logger = logging.getLogger(__name__)

STDIN = Path("-")

_TEXT_SUFFIXES = (".txt", ".text", ".md", ".markdown", ".story")
_SPREADSHEET_SUFFIXES = (".csv", ".tsv", ".xlsx", ".xlsm")
_UNREAD_SUFFIXES = (".pdf", ".doc", ".docx", ".odt", ".rtf", ".htm", ".html", ".xls", ".ods", ".gz")
_NOTES = ("readme", "license", "licence")  # about the tables beside them
_DOCUMENT_COLUMNS = ("document", "text", "article", "body", "content")


@dataclass(frozen=True, kw_only=True)
class Item(InputText):
    id: str
    table: Table | None = None
    values: Sequence[object] = ()  # the row, if it is from a table


def find_files(
    arguments: Sequence[Path], document_column: str | None, id_column: str | None
) -> list[Path]:
    paths = []
    for path in arguments or [STDIN]:
        if path != STDIN and path.is_dir():
            paths += _files_in(path, tables_wanted=bool(document_column or id_column))
        elif path.suffix.lower() in _UNREAD_SUFFIXES:
            raise LatsumError(
                f"Cannot read {path}. Save it as plain text, or as a table such as .csv or .xlsx."
            )
        else:
            paths.append(path)
    if (document_column or id_column) and not any(map(is_table, paths)):
        raise LatsumError(
            "A column is named, but the input is read as plain text. A table must be a file "
            "whose name gives its format, such as .csv, .jsonl, .parquet or .xlsx."
        )
    return paths


def _files_in(folder: Path, tables_wanted: bool) -> list[Path]:
    """The folder's texts or else its tables, since a table among texts is seldom more of them."""

    def fail(error: OSError) -> None:
        raise error

    files = []
    for parent, folders, names in os.walk(folder, onerror=fail):
        folders[:] = [name for name in folders if not name.startswith(".")]
        files += [Path(parent, name) for name in names if not name.startswith((".", "~$"))]
    texts = [path for path in files if path.suffix.lower() in _TEXT_SUFFIXES]
    tables = list(filter(is_table, files))
    only_notes = all(path.stem.lower() in _NOTES for path in texts)
    chosen = tables if tables_wanted or (only_notes and tables) else texts
    if not chosen:
        wanted = "table" if tables_wanted else f"table or text file ({', '.join(_TEXT_SUFFIXES)})"
        raise LatsumError(f"The folder {folder} holds no {wanted}.")
    if others := sorted(set(files) - set(chosen)):
        message = "Left out %d of the files in %s, such as %s. Name a file to have it read."
        logger.warning(message, len(others), folder, others[0])
    return sorted(chosen)


def read_items(
    paths: Sequence[Path],
    document_column: str | None,
    id_column: str | None,
    encoding: str,
    language: str | None,
) -> Iterator[Item]:
    """With no `language`, each file's is found, for which a table is read twice."""
    for path in paths:
        read: Callable[[], Iterator[Item]]
        if is_table(path):
            column = document_column or _usual_document_column(path, encoding)
            id_prefix = f"{path}:" if len(paths) > 1 else ""
            read = partial(_read_table, path, column, id_column, id_prefix, encoding)
        else:
            read = [_read_text(path, encoding)].__iter__
        yield from in_language(read(), language or language_of(read()), is_given=bool(language))


def _read_text(path: Path, encoding: str) -> Item:
    place = "Standard input" if path == STDIN else str(path)
    opened = (
        decoded(sys.stdin.buffer, place, encoding) if path == STDIN else open_text(path, encoding)
    )
    with opened as file:
        text = file.read(MAX_CHARACTERS + 1)  # enough to be refused
    if path.suffix.lower() == ".story":
        text = HIGHLIGHT_MARK.split(text)[0]
    return Item(place, text, id=str(path))


def _read_table(
    path: Path, column: str, id_column: str | None, id_prefix: str, encoding: str
) -> Iterator[Item]:
    required = [column, id_column] if id_column else [column]
    id_column = id_column or "id"
    table = read_whole_table(path, required, [id_column], encoding=encoding)
    rows = table.rows
    # In a sheet of one column, an empty row is a blank document. In a wider one it is a gap.
    if path.suffix.lower() in _SPREADSHEET_SUFFIXES and len(table.columns) > 1:
        rows = (row for row in rows if not is_empty(row.values))
    for number, row in enumerate(rows, 1):
        given_id = row.text(id_column).strip()
        yield Item(
            f"{row.place} (id {given_id!r})" if given_id else row.place,
            row.document(column),
            row.is_list(column),
            id=given_id or f"{id_prefix}{number}",
            table=table,
            values=row.values,
        )


def _usual_document_column(path: Path, encoding: str) -> str:
    columns = read_whole_table(path, [], encoding=encoding).columns
    usual = [name for name in columns if fold(name) in _DOCUMENT_COLUMNS]
    # A reader looks below a title only for a column that it is asked for.
    usual = usual or [name for name in _DOCUMENT_COLUMNS if _has_column(path, name, encoding)]
    if len(usual) != 1:
        listed = ", ".join(repr(name[:60]) for name in columns)
        raise LatsumError(
            f"Say which column of {path} holds the documents, with --document-column. "
            f"Its columns, unless a title stands above the header, are: {listed}."
        )
    return usual[0]


def _has_column(path: Path, name: str, encoding: str) -> bool:
    try:
        return name in map(fold, read_whole_table(path, [name], encoding=encoding).columns)
    except LatsumError:
        return False
