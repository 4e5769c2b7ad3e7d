"""Open a project as it is now, or as it was at a commit or an experiment, with no checkout."""

import subprocess
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from latsum.errors import LatsumError
from latsum.pipeline.base.launch import Recipe
from latsum.pipeline.base.scratch import LOCK_FILE
from latsum.pipeline.base.stage import Stage
from latsum.pipeline.params import DVC_FILE, PARAMS_FILE, read_yaml
from latsum.pipeline.project.upgrade import old_entries, upgrade_outputs
from latsum.pipeline.provenance import Record, declared_params
from latsum.pipeline.staleness import Stale, Workspace

WORKSPACE = "workspace"  # as DVC calls it


class Revision(Workspace):
    """Links to DVC's cache, laid out as the project was.

    Its code and corpus are not here, so it is stale only if its own params and outputs disagree.
    """

    def __init__(self, root: Path, name: str, hashes: dict[str, str]) -> None:
        super().__init__(root, for_reading=True)
        self.name, self.hashes = name, hashes

    def expected(self, stage: Stage, record: Record) -> Recipe:
        return record.recipe.model_copy(update={"params": declared_params(stage, self.params)})

    def hash_of(self, path: str) -> str | None:
        return self.hashes.get(path) or super().hash_of(path)

    def cure(self, stale: Stale) -> str:
        if stale.has_record:
            return f"It was committed so, in {self.name}."
        return (
            f"That is in {self.name}. If it did run there, `dvc fetch --all-commits` may find it."
        )


@contextmanager
def opened(project: str | Path = ".", rev: str | None = None) -> Iterator[Workspace]:
    if rev in (None, WORKSPACE):
        yield Workspace(Path(project), for_reading=True)
        return
    with TemporaryDirectory(prefix="latsum-") as folder:
        yield _laid_out(Path(project), str(rev), Path(folder))


def git(project: Path, *arguments: str) -> bytes | None:
    result = subprocess.run(["git", *arguments], cwd=project, capture_output=True)
    return None if result.returncode else result.stdout


def _laid_out(project: Path, rev: str, root: Path) -> Revision:
    from latsum.pipeline.project.dvc_cache import DvcCache

    with DvcCache(project) as cache:
        commit = cache.commit_of(rev)
        for name in (PARAMS_FILE, DVC_FILE, LOCK_FILE):
            if not (content := git(project, "show", f"{commit}:./{name}")):
                raise LatsumError(f"{rev} has no {name}. Commit a project after `dvc repro`.")
            (root / name).write_bytes(content)
        lock = read_yaml(root / LOCK_FILE)
        outputs = [out for entry in lock["stages"].values() for out in entry.get("outs", [])]
        outputs = [out for out in outputs if out["path"].startswith("data/") and "md5" in out]
        for file, copy in (pair for output in outputs for pair in cache.files(output)):
            if ".." not in file.parts:
                (root / file).parent.mkdir(parents=True, exist_ok=True)
                (root / file).symlink_to(copy.absolute())
    if old := old_entries(lock):
        upgrade_outputs(root, old)
        return Revision(root, rev, {})
    return Revision(root, rev, {output["path"]: output["md5"] for output in outputs})
