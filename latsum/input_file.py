"""A file as one document to summarize, for the commands and the Python API alike."""

from pathlib import Path

from latsum.corpus.documents.files import read_document
from latsum.corpus.formats.stories import HIGHLIGHT_MARK
from latsum.corpus.formats.tables import is_table
from latsum.errors import LatsumError
from latsum.structure.document import StructuredDocument
from latsum.structure.plain import read_text

_UNREAD_SUFFIXES = (".xls", ".ods", ".gz")


def read_input_file(path: Path, encoding: str = "utf-8") -> StructuredDocument:
    suffix = path.suffix.lower()
    if suffix in _UNREAD_SUFFIXES:
        raise LatsumError(
            f"Cannot read {path}. Save it as plain text, or as a table such as .csv or .xlsx."
        )
    if is_table(path):
        raise LatsumError(f"{path} is a table, with a document a row, and one document is needed.")
    try:
        document = read_document(path, encoding)
    except OSError as error:
        raise LatsumError(f"Cannot read {path}: {error.strerror or error}.") from error
    return read_text(HIGHLIGHT_MARK.split(document.text)[0]) if suffix == ".story" else document
