"""Bytes to text, in the encoding that the user names. Nothing is guessed."""

import codecs
import io
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO, TextIO

from latsum.errors import LatsumError

_OPTION = "--encoding, or download.encoding in params.yaml"


class _TextWithoutNuls(io.TextIOWrapper):
    """UTF-16 with no byte-order mark passes for UTF-8, with a NUL beside each Latin letter."""

    def read(self, size: int | None = -1, /) -> str:
        return _without_nuls(super().read(size))

    def readline(self, size: int = -1, /) -> str:  # type: ignore[override]
        return _without_nuls(super().readline(size))


class _NulError(Exception):
    pass


def _without_nuls(text: str) -> str:
    if "\0" in text:
        raise _NulError
    return text


@contextmanager
def decoded(stream: IO[bytes], name: str, encoding: str) -> Iterator[TextIO]:
    """The stream as text, with no byte-order mark and every line ending as a newline."""
    try:
        codec = "utf-8-sig" if codecs.lookup(encoding).name == "utf-8" else encoding
        text = _TextWithoutNuls(stream, encoding=codec)
    except LookupError as error:
        raise LatsumError(
            f"{encoding!r} is not a text encoding. Give one such as utf-8 or cp1252 ({_OPTION})."
        ) from error
    try:
        with text:
            yield text
    except _NulError as error:
        raise LatsumError(
            f"{name} holds NUL characters, so it is damaged or is not {encoding} text. Save it as "
            f"UTF-8, or name its encoding, such as utf-16-le or utf-16-be ({_OPTION})."
        ) from error
    except UnicodeError as error:
        raise LatsumError(
            f"{name} is not {encoding} text. Save it as UTF-8, or name its encoding, "
            f"such as cp1252, utf-16 or utf-16-le ({_OPTION})."
        ) from error


@contextmanager
def open_text(path: Path, encoding: str) -> Iterator[TextIO]:
    with path.open("rb") as stream, decoded(stream, str(path), encoding) as text:
        yield text
