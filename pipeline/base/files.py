"""Tell whether files have changed: quickly by their stamps, and surely by their content."""

import hashlib
import json
import os
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from functools import cache, partial
from pathlib import Path
from typing import Any

from latsum import errors
from latsum.whole_files import write_whole

# In a checkout, this file lies outside the package's own folder.
PACKAGE = Path(errors.__file__).parent

_CLUTTER = {".DS_Store", "Thumbs.db", "__pycache__"}  # as .dvcignore has it
# A file's times are only so fine on some systems, so a younger file could change unseen.
SETTLED_NS = 2_000_000_000

Stamp = tuple[int, int, int, int]

md5 = partial(hashlib.md5, usedforsecurity=False)


def is_path(model: str) -> bool:
    """By its look, so that every machine agrees whether there is a folder to watch."""
    return model.startswith(".") or Path(model).is_absolute()


def files_in(root: Path, above: frozenset[Path] = frozenset()) -> Iterator[Path]:
    """Under linked folders too, which DVC passes over."""
    if root.is_file():
        yield root
    elif root.is_dir() and (real := root.resolve()) not in above:
        for name in sorted(set(os.listdir(root)) - _CLUTTER):  # noqa: PTH208
            yield from files_in(root / name, above | {real})


def content_hash(root: Path, memo: Path | None = None) -> str | None:
    """The hash that `dvc.lock` gives a file or a folder, or None if there is none.

    The folder `memo` remembers it for as long as the files' stamps stay the same.
    """
    if not root.exists():
        return None
    stamps = {file: stamp_of(file) for file in files_in(root)}
    times = (moment for _, _, *own in stamps.values() for moment in own)
    is_settled = time.time_ns() - max(times, default=0) > SETTLED_NS
    work = partial(_content_hash, root, stamps)
    return str(remembered(memo if is_settled else None, str(root.absolute()), repr(stamps), work))


def remembered(memo: Path | None, subject: str, state: str, work: Callable[[], Any]) -> Any:
    """What `work` gives, as JSON holds it. It is done again when its subject is in a new state."""
    if memo is None:
        return work()
    name, key = (md5(os.fsencode(text)).hexdigest() for text in (subject, state))
    with suppress(OSError, ValueError, KeyError, TypeError):
        return json.loads((memo / name).read_bytes())[key]
    found = work()
    with suppress(OSError):  # a project may be read-only
        memo.mkdir(parents=True, exist_ok=True)
        write_whole(memo / name, json.dumps({key: found}).encode())
    return found


def _content_hash(root: Path, files: Iterable[Path]) -> str:
    if root.is_file():
        with root.open("rb") as content:
            return hashlib.file_digest(content, md5).hexdigest()
    return f"{md5(folder_listing(root, files)).hexdigest()}.dir"


def folder_listing(root: Path, files: Iterable[Path]) -> bytes:
    """As DVC's cache holds a folder."""
    names = sorted(file.relative_to(root).as_posix() for file in files)
    listing = [{"md5": _content_hash(root / name, []), "relpath": name} for name in names]
    return json.dumps(listing).encode()


def stamp_of(file: Path) -> Stamp:
    status = file.stat()
    return status.st_size, status.st_ino, status.st_mtime_ns, status.st_ctime_ns


def stamp(roots: Iterable[Path]) -> str:
    """A hash of names, sizes and times. It shows even an edit that was undone, on any host."""
    found = [(str(file), _size_and_time(file)) for root in roots for file in files_in(root)]
    return md5(repr(found).encode()).hexdigest()


def _size_and_time(file: Path) -> tuple[int, int] | None:
    try:
        status = file.stat()
    except FileNotFoundError:
        return None
    return status.st_size, status.st_mtime_ns


_AT_START = {file: _size_and_time(file) for file in files_in(PACKAGE)}


def is_as_loaded(file: Path) -> bool:
    """Whether a file of the package is as it was when this process began."""
    return _size_and_time(file) == _AT_START.get(file)


def is_package_as_loaded() -> bool:
    return {file: _size_and_time(file) for file in files_in(PACKAGE)} == _AT_START


@cache
def package_digest() -> str:
    return md5(repr([content_hash(file) for file in _AT_START]).encode()).hexdigest()
