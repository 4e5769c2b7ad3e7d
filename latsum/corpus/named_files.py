"""The documents that a table names, in place of holding their text."""

import hashlib
import logging
import os
import pickle
import tempfile
import unicodedata
import weakref
from pathlib import Path, PurePosixPath

from latsum.corpus.documents.files import TEXT_SUFFIXES, is_document, read_document
from latsum.corpus.formats.rows import Row
from latsum.errors import LatsumError
from latsum.structure.document import StructuredDocument

logger = logging.getLogger(__name__)

UNREADABLE = "unreadable file"
_ELSEWHERE = "elsewhere"


def file_name(row: Row, column: str) -> str:
    """As any system reads it. Windows copies a path with quotes around it."""
    return row.text(column).strip().strip('"').replace("\\", "/")


def place_in_corpus(name: str, table: str) -> PurePosixPath:
    """Where a project keeps a file. `table` is the place of the table that names it.

    One that lies outside the user's folder gets a place inside the project's, for DVC to watch.
    """
    place = PurePosixPath(os.path.normpath(PurePosixPath(table).parent / name))
    if not place.is_absolute() and place.parts[:1] != ("..",):
        return place
    folder = hashlib.sha256(str(place.parent).encode()).hexdigest()[:12]
    return PurePosixPath(_ELSEWHERE, folder, place.name)


def as_spelt_on_disk(path: Path) -> Path:
    """A Mac may store `é` as two characters, where a spreadsheet has one."""
    spellings = (Path(unicodedata.normalize(form, str(path))) for form in ("NFC", "NFD"))
    return next(filter(os.path.isfile, [path, *spellings]), path)


def check_named_file(path: Path, name: str, place: str) -> None:
    if not (is_document(path) or path.suffix.lower() in TEXT_SUFFIXES):
        raise LatsumError(
            f"{place}: {name[:80]!r} does not name a PDF, Word, HTML, text or Markdown file. "
            "Write the name with its suffix. For a column of text, use --document-column."
        )
    if not os.path.isfile(path):  # noqa: PTH113, since a name that is too long would raise
        raise LatsumError(
            f"{place}: there is no file {name!r}. Write its path from the table's folder, "
            "such as reports/2024.pdf."
        )


class DocumentStore:
    """A corpus is gone through several times, and a file is read only the first."""

    def __init__(self, encoding: str) -> None:
        self._encoding = encoding
        self._offsets: dict[Path, int] = {}
        self._file = tempfile.TemporaryFile()  # noqa: SIM115
        weakref.finalize(self, self._file.close)

    def read(self, path: Path) -> StructuredDocument | None:
        """None, after one warning, if it cannot be read."""
        if path in self._offsets:
            self._file.seek(self._offsets[path])
            stored: StructuredDocument | None = pickle.load(self._file)
            return stored
        try:
            document = read_document(path, self._encoding)
        except LatsumError as error:
            logger.warning("Skipped: %s", error)
            document = None
        self._offsets[path] = self._file.seek(0, os.SEEK_END)
        pickle.dump(document, self._file)
        return document
