"""Pretrained word vectors: fastText's `.vec` text files, packed or not, and its `.bin` models."""

import codecs
import gzip
import mmap
import struct
import zipfile
import zlib
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from itertools import chain
from pathlib import Path
from typing import Any

import numpy as np

from latsum.errors import LatsumError

_MAGIC = struct.pack("<i", 793712314)
# Magic, version and arguments; dictionary entries; word, label and token counts; pruned n-grams.
_HEADER = struct.Struct("<64x i 16x q")
_ENTRY_TAIL = 10  # after a word: its NUL, an 8-byte count and its type
_MATRIX = struct.Struct("<? q q")  # quantized or not, rows, columns


def load_model(path: Path) -> Any:
    """Load a model after checking it: fastText hangs on a cut file, or reads it in silence."""
    with path.open("rb") as file:
        if file.read(len(_MAGIC)) != _MAGIC:
            raise LatsumError(f"{path} is not a fastText model. Use fastText's .bin or .vec file.")
        with mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) as data:
            if not _is_complete(data):
                raise LatsumError(f"The fastText model {path} was cut short. Download it again.")

    import fasttext

    try:
        return fasttext.load_model(str(path))
    except ValueError as error:
        raise LatsumError(f"fastText cannot load {path}: {error} Use its .vec file.") from error


def _is_complete(data: mmap.mmap) -> bool:
    try:
        entries, pruned = _HEADER.unpack_from(data)
        position = _HEADER.size
        for _ in range(entries):
            if (word_end := data.find(b"\0", position)) < 0:
                return False
            position = word_end + _ENTRY_TAIL
        position += 8 * max(pruned, 0)
        for _ in ("input", "output"):
            quantized, rows, columns = _MATRIX.unpack_from(data, position)
            if quantized:  # laid out otherwise, and not checked further
                return True
            position += _MATRIX.size + 4 * rows * columns
    except struct.error:
        return False
    return position <= len(data)


def read_vectors(path: Path, words: Sequence[str], dimension: int) -> tuple[np.ndarray, np.ndarray]:
    """Return float32 vectors `[len(words), dimension]`, zero where missing, and a found mask.

    `words` are lower case and published files are cased. An exact match wins, and otherwise the
    first cased form, which in fastText's files is the commonest.
    """
    read = _read_model if path.suffix.lower() == ".bin" else _read_text
    try:
        known = read(path, set(words), dimension)
    except (OSError, EOFError, zlib.error, zipfile.BadZipFile) as error:
        raise LatsumError(
            f"Cannot read the vectors in {path}: {error}. Check the path, or download them again."
        ) from error
    vectors = np.zeros((len(words), dimension), dtype=np.float32)
    found = np.array([word in known for word in words], dtype=bool)
    for row in np.flatnonzero(found).tolist():
        vectors[row] = known[words[row]]
    return vectors, found


class _Matcher:
    """Decides, spelling by spelling in a file's order, which of our words each one serves."""

    def __init__(self, wanted: set[str]) -> None:
        self.lack_exact = set(wanted)
        self.lack_any = set(wanted)

    def claim(self, spelling: str) -> str | None:
        if spelling in self.lack_exact:
            self.lack_exact.remove(spelling)
            word = spelling
        elif (word := spelling.lower()) not in self.lack_any:
            return None
        self.lack_any.discard(word)
        return word


def _read_text(path: Path, wanted: set[str], dimension: int) -> dict[str, np.ndarray]:
    matcher, known, count = _Matcher(wanted), {}, 0
    with _open_lines(path) as lines:
        # Bytes, because only the ASCII space and `\n` separate: words hold U+00A0 and U+2028.
        rows = ((n, row) for n, line in enumerate(lines, 1) if (row := line.rstrip()))
        number, first = next(rows, (1, b""))
        first = first.removeprefix(codecs.BOM_UTF8)
        promised = _read_header(path, first, dimension)
        for n, row in chain([(number, first)] if promised is None else [], rows):
            count += 1
            spelling, _, values = row.partition(b" ")
            if values.count(b" ") != dimension - 1 or not values:
                raise _bad_line(path, n, f"{len(values.split())} values, not {dimension}")
            # fastText cuts text as bytes, so a word may be no UTF-8. It is then none of ours.
            if (word := matcher.claim(spelling.decode(errors="surrogateescape"))) is not None:
                known[word] = _parse(path, n, values)
    if promised is not None and count < promised:
        raise LatsumError(
            f"{path} has {count} vectors, but its header says {promised}. It was cut short: "
            "download it again, or correct the header if rows were removed on purpose."
        )
    return known


@contextmanager
def _open_lines(path: Path) -> Iterator[Iterable[bytes]]:
    if path.suffix.lower() != ".zip":
        with gzip.open(path) if path.suffix.lower() == ".gz" else path.open("rb") as file:
            yield file
        return
    with zipfile.ZipFile(path) as archive:
        names = [name for name in archive.namelist() if not Path(name).name.startswith(".")]
        chosen = [name for name in names if name.lower().endswith(".vec")] or names
        if len(chosen) != 1:
            raise LatsumError(
                f"{path} should hold one .vec file, but holds {names}. Unpack it and name one."
            )
        with archive.open(chosen[0]) as member:
            yield member


def _read_header(path: Path, line: bytes, dimension: int) -> int | None:
    """Check the first line's dimension; return the number of rows, or None if it is no header."""
    fields = line.split()
    if len(fields) == 2 and all(map(bytes.isdigit, fields)):
        _check_dimension(path, int(fields[1]), dimension)
        return int(fields[0])
    if len(fields) < 2 or fields[-1].strip(b"+-.eE0123456789"):
        raise LatsumError(
            f"{path} is not a .vec file: it starts with {line[:40]!r}, not with `rows dimension` "
            "or a word and its numbers. A packed file's name must end in .gz or .zip, a model's "
            "in .bin."
        )
    _check_dimension(path, len(fields) - 1, dimension)
    return None


def _parse(path: Path, number: int, values: bytes) -> np.ndarray:
    try:
        vector = np.array(values.split(b" "), dtype=np.float32)
    except ValueError as error:
        raise _bad_line(path, number, "a value that is not a number") from error
    if not np.isfinite(vector).all():
        raise _bad_line(path, number, "a value that is not finite")
    return vector


def _bad_line(path: Path, number: int, fault: str) -> LatsumError:
    return LatsumError(f"Line {number} of {path} has {fault}. Mend it, or download the file again.")


def _check_dimension(path: Path, actual: int, dimension: int) -> None:
    if actual != dimension:
        raise LatsumError(
            f"{path} has vectors of size {actual}, but the dimension is set to {dimension}. "
            f"Set it to {actual}, or use another file."
        )


def _read_model(path: Path, wanted: set[str], dimension: int) -> dict[str, np.ndarray]:
    model = load_model(path)
    _check_dimension(path, model.get_dimension(), dimension)
    matcher = _Matcher(wanted)
    spellings = {word: word for word in wanted}  # unknown words are built from character n-grams
    for spelling in model.get_words(on_unicode_error="replace"):
        if (word := matcher.claim(spelling)) is not None:
            spellings[word] = spelling
    vectors = {word: model.get_word_vector(spelling) for word, spelling in spellings.items()}
    return {word: vector for word, vector in vectors.items() if vector.any()}
