"""A stage's unfinished work. It outlives a crash, and DVC never sees it."""

import shutil
import traceback
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from latsum.errors import LatsumError

SCRATCH_ROOT = Path(".scratch")


class Scratch:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.params = folder / "params.json"
        self.runtime = folder / "runtime.json"
        self.checkpoint = folder / "checkpoint.pt"
        self.failure = folder / "failure.txt"
        self.finished = folder / "finished"

    @contextmanager
    def writing_outputs(self) -> Iterator[Path]:
        """An empty folder that becomes `finished` only if the block ends well."""
        partial = self.folder / "partial"
        remove(partial)
        partial.mkdir()
        yield partial
        partial.rename(self.finished)

    def record_failure(self, error: BaseException) -> str:
        """Leave the first failure for the runner, which may be another process."""
        expected = isinstance(error, LatsumError | OSError)
        message = str(error) if expected else "".join(traceback.format_exception(error))
        if not self.failure.exists():
            self.failure.write_text(message, encoding="utf-8")
        return message


def remove(path: Path) -> None:
    if path.is_dir():
        shutil.rmtree(path)
    else:
        path.unlink(missing_ok=True)
