"""Files that are whole or absent, whenever their writer dies and however many writers there are."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path


@contextmanager
def writing_whole(path: Path) -> Iterator[Path]:
    """A file to write, which takes the name `path` only if the block ends well."""
    partial = path.with_name(f".latsum-{os.urandom(6).hex()}.partial")
    try:
        yield partial
        flush_to_disk(partial)
        partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)


def write_whole(path: Path, content: bytes) -> None:
    with writing_whole(path) as partial:
        partial.write_bytes(content)


def flush_to_disk(path: Path) -> None:
    """Or a power cut could leave the new name on an empty file."""
    with path.open("rb") as file:
        os.fsync(file.fileno())
