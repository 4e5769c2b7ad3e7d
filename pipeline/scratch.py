"""A stage's unfinished work. It outlives a crash, and DVC never sees it."""

import os
import shutil
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from latsum.pipeline.stamps import files_in, stamp
from latsum.whole_files import flush_to_disk, write_whole

SCRATCH_ROOT = Path(".scratch")
_DVC_LOCK = Path("dvc.lock")


class Scratch:
    """Two processes may share one, as when a worker outlives the run that gave it a task."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.checkpoint = folder / "checkpoint.pt"
        self.finished = folder / "finished"
        self.published = folder / "published"

    def own_path(self, kind: str) -> Path:
        return self.folder / f"{kind}-{os.urandom(6).hex()}"

    @contextmanager
    def writing_outputs(self) -> Iterator[Path]:
        """An empty folder that becomes `finished` only if the block ends well."""
        partial = self.own_path("partial")
        partial.mkdir()
        try:
            yield partial
            for file in files_in(partial):
                flush_to_disk(file)
            if not self.finished.exists():
                partial.rename(self.finished)
        finally:
            remove(partial)

    def forget_half_published(self, outputs: Sequence[str]) -> None:
        if not all((self.finished / output).exists() for output in outputs):
            remove(self.finished)

    def publish(self, outputs: Sequence[str]) -> None:
        """Shards and the checkpoint stay, since DVC may be killed before it records the outputs."""
        write_whole(self.published, stamp([_DVC_LOCK]).encode())
        for output in map(Path, outputs):
            remove(output)
            output.parent.mkdir(parents=True, exist_ok=True)
            (self.finished / output).rename(output)
        remove(self.finished)


def sweep() -> None:
    """Delete the scratch of the stages that DVC has recorded since they were published."""
    for scratch in map(Scratch, SCRATCH_ROOT.glob("*/*")):
        if scratch.published.exists() and scratch.published.read_text() != stamp([_DVC_LOCK]):
            # Renamed first, so that a kill cannot leave a part of `finished` under its old name.
            scratch.folder.rename(scratch.folder.parent / scratch.own_path("swept").name)
    for folder in SCRATCH_ROOT.glob("*/swept-*"):
        shutil.rmtree(folder, ignore_errors=True)


def remove(path: Path) -> None:
    if path.is_dir():
        shutil.rmtree(path)
    else:
        path.unlink(missing_ok=True)
