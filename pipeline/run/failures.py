"""What a user is told when a stage stops."""

import traceback
from collections.abc import Iterator
from contextlib import contextmanager

from latsum.errors import LatsumError


def cause_of(error: BaseException) -> str:
    """Only a fault of latsum's own gets a traceback."""
    if isinstance(error, LatsumError | OSError):
        return str(error)
    if isinstance(error, MemoryError):
        return "Memory ran out."
    return "".join(traceback.format_exception(error))


@contextmanager
def explained(work: str, command: str) -> Iterator[None]:
    kept = f"Finished shards and checkpoints are kept, and `{command}` goes on from them."
    try:
        yield
    except KeyboardInterrupt:
        raise LatsumError(f"{work} was interrupted.\n{kept}") from None
    except Exception as error:
        raise LatsumError(f"{work} failed. {cause_of(error)}\n{kept}") from error
