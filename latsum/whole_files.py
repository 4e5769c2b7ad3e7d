"""Files that are whole or absent, whenever their writer dies and however many writers there are."""

import errno
import os
import signal
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from types import FrameType

from latsum.errors import LatsumError

# Only a write fails with these, and Python gives them no file's name.
_NO_ROOM = (errno.ENOSPC, errno.EFBIG, errno.EDQUOT)
_ENDING_SIGNALS = [each for each in signal.Signals if each.name in ("SIGTERM", "SIGHUP", "SIGINT")]

_partials: dict[Path, int] = {}  # each with its writer's process id, since a fork inherits them


@contextmanager
def writing_whole(path: Path) -> Iterator[Path]:
    """A file to write, which takes the name `path` only if the block ends well."""
    partial = path.with_name(f".latsum-{os.urandom(6).hex()}.partial")
    with naming_failed_writes(path, partial), _removed_at_the_end(partial):
        yield partial
        flush_to_disk(partial)
        partial.replace(path)


def write_whole(path: Path, content: bytes) -> None:
    with writing_whole(path) as partial:
        partial.write_bytes(content)


def flush_to_disk(path: Path) -> None:
    """Or a power cut could leave the new name on an empty file."""
    with path.open("r+b") as file:  # Windows syncs only a file that is open for writing
        os.fsync(file.fileno())


@contextmanager
def naming_failed_writes(name: Path | str, partial: Path | None = None) -> Iterator[None]:
    """The block may read too, so an error that is about any other file passes as it is."""
    try:
        yield
    except OSError as error:
        if error.errno and (error.errno in _NO_ROOM or str(error.filename) == str(partial or name)):
            raise LatsumError(f"Cannot write {name}: {os.strerror(error.errno)}.") from error
        raise


@contextmanager
def _removed_at_the_end(partial: Path) -> Iterator[None]:
    """Also if a signal ends the process, which by default runs no `finally`."""
    is_main = threading.current_thread() is threading.main_thread()
    fatal = [
        each for each in _ENDING_SIGNALS if is_main and signal.getsignal(each) == signal.SIG_DFL
    ]
    _partials[partial] = os.getpid()
    for each in fatal:
        signal.signal(each, _remove_partials_and_die)
    try:
        yield
    finally:
        partial.unlink(missing_ok=True)
        del _partials[partial]
        for each in fatal:
            signal.signal(each, signal.SIG_DFL)


def _remove_partials_and_die(number: int, frame: FrameType | None) -> None:
    try:
        for partial, writer in list(_partials.items()):
            if writer == os.getpid():
                partial.unlink(missing_ok=True)
    finally:
        signal.signal(number, signal.SIG_DFL)
        signal.raise_signal(number)
