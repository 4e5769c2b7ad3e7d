"""Notice an edit to the code or to an input while a stage runs, even one that is undone."""

import hashlib
import os
from collections.abc import Iterable, Iterator
from functools import cache
from pathlib import Path

import latsum

PACKAGE = Path(latsum.__file__).parent
_CODE_AND_WEIGHTS = (".py", ".pm", ".json", ".safetensors", ".html", ".css")


def files_in(root: Path) -> list[Path]:
    return [
        path for path in (sorted(root.rglob("*")) if root.is_dir() else [root]) if path.is_file()
    ]


def stamp(roots: Iterable[Path]) -> str:
    """A hash of the files' names, sizes and times."""
    found = [(str(file), _size_and_time(file)) for root in roots for file in files_in(root)]
    return hashlib.blake2b(repr(found).encode(), digest_size=12).hexdigest()


def content_digest(roots: Iterable[Path], start: bytes = b"") -> str:
    """It does not depend on where the roots lie."""
    digest = hashlib.blake2b(start, digest_size=12)
    for root in roots:
        for path in files_in(root):
            digest.update(bytes(path.relative_to(root)))
            with path.open("rb") as file:
                digest.update(hashlib.file_digest(file, "blake2b").digest())
    return digest.hexdigest()


def is_as_loaded(file: Path) -> bool:
    """Whether a file of the package is as it was when this process began."""
    return _size_and_time(file) == _AT_START.get(file)


@cache
def package_digest() -> str:
    return content_digest(sorted(_AT_START))


def _size_and_time(file: Path) -> tuple[int, int] | None:
    try:
        status = file.stat()
    except FileNotFoundError:
        return None
    return status.st_size, status.st_mtime_ns


def _package_files() -> Iterator[Path]:
    for folder, _, names in os.walk(PACKAGE, followlinks=True):
        yield from (Path(folder, name) for name in names if name.endswith(_CODE_AND_WEIGHTS))


_AT_START = {file: _size_and_time(file) for file in _package_files()}
