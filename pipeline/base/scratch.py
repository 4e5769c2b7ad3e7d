"""A stage's unfinished work. It outlives a crash, and DVC never sees it."""

import os
import shutil
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from latsum.pipeline.base.files import content_hash, files_in
from latsum.whole_files import flush_to_disk, write_whole

SCRATCH_ROOT = Path(".scratch")
HASH_MEMO = SCRATCH_ROOT / ".hashes"
LOCK_FILE = Path("dvc.lock")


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

    def publish(self, outputs: Sequence[str], record_path: Path, record: str) -> None:
        """Shards and the checkpoint stay, since DVC may be killed before it locks the outputs."""
        remove(record_path)  # it comes last, so that it never speaks for a part of the outputs
        for output in map(Path, outputs):
            remove(output)
            output.parent.mkdir(parents=True, exist_ok=True)
            (self.finished / output).rename(output)
        record_path.parent.mkdir(parents=True, exist_ok=True)
        write_whole(record_path, record.encode())
        write_whole(self.published, str(content_hash(record_path)).encode())
        remove(self.finished)


def sweep() -> None:
    """Delete the scratch of the stages whose records DVC has locked."""
    lock = LOCK_FILE.read_bytes() if LOCK_FILE.exists() else b""
    for scratch in map(Scratch, SCRATCH_ROOT.glob("*/*")):
        if scratch.published.exists() and scratch.published.read_bytes() in lock:
            # Renamed first, so that a kill cannot leave a part of `finished` under its old name.
            scratch.folder.rename(scratch.folder.parent / scratch.own_path("swept").name)
    for folder in SCRATCH_ROOT.glob("*/swept-*"):
        shutil.rmtree(folder, ignore_errors=True)


def remove(path: Path) -> None:
    if path.is_dir():
        shutil.rmtree(path)
    else:
        path.unlink(missing_ok=True)
