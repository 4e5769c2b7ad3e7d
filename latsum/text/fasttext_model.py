"""Opening a fastText `.bin` model safely."""

import mmap
import struct
from pathlib import Path
from typing import Any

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
