"""An output file that is whole or absent, and that never replaces an input."""

import os
import stat
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO

from latsum.errors import LatsumError
from latsum.whole_files import naming_failed_writes, writing_whole


def check_destination(path: Path, option: str, *, inputs: Iterable[Path]) -> None:
    """Refuse a file now, and not after minutes of work."""
    folder = path.resolve().parent
    if not folder.is_dir():
        problem = f"the folder {folder} does not exist"
    elif path.is_file() and any(file.exists() and path.samefile(file) for file in inputs):
        problem = "it is an input of this command; choose another name"
    elif not _is_stream(path) and not all(
        os.access(each, os.W_OK) for each in (folder, path) if each.exists()
    ):
        problem = "you lack permission to write there"
    else:
        return
    raise LatsumError(f"Cannot write {option} {path}: {problem}.")


@contextmanager
def destination(path: Path | None) -> Iterator[IO[bytes]]:
    """Standard output, or a file that takes its name only once it is whole."""
    if path is None:
        with naming_failed_writes("standard output"):
            yield sys.stdout.buffer
    elif _is_stream(path):
        with naming_failed_writes(path), path.open("wb") as stream:
            yield stream
    else:
        path = path.resolve()
        with writing_whole(path) as partial, partial.open("xb") as file:
            if path.exists():  # a private file stays private, and ours must stay writable to sync
                partial.chmod(stat.S_IMODE(path.stat().st_mode) | stat.S_IRUSR | stat.S_IWUSR)
            yield file


def _is_stream(path: Path) -> bool:
    """A pipe or a device, which must not be replaced."""
    return path.exists() and not path.is_file()
