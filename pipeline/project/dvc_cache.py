"""DVC's cache and its names for revisions, through DVC's own library."""

import json
from collections.abc import Iterator, Mapping
from contextlib import ExitStack
from pathlib import Path
from typing import Any, Self

from dvc.exceptions import DvcException
from dvc.repo import Repo
from dvc.scm import RevError, resolve_rev

from latsum.errors import LatsumError
from latsum.pipeline.base.files import content_hash, files_in, folder_listing


class DvcCache(ExitStack):
    def __init__(self, project: Path) -> None:
        super().__init__()
        self.project = project

    def __enter__(self) -> Self:
        try:
            self._repo = self.enter_context(Repo(str(self.project)))
        except DvcException as error:
            raise LatsumError(f"DVC cannot open {self.project.absolute()}: {error}") from error
        self._objects = self._repo.cache.local
        return self

    def commit_of(self, rev: str) -> str:
        """Of anything that git can name, or of an experiment."""
        try:
            return str(resolve_rev(self._repo.scm, rev))
        except RevError as error:
            raise LatsumError(f"There is no commit, tag or experiment {rev!r}.") from error

    def files(self, output: Mapping[str, Any]) -> Iterator[tuple[Path, Path]]:
        """Each file of an output in `dvc.lock`, and its copy. None, unless the cache has all."""
        path, stored = Path(output["path"]), self._place(output["md5"])
        found = [(path, stored)]
        if stored.suffix == ".dir" and stored.exists():
            listing = json.loads(stored.read_bytes())
            found = [(path / item["relpath"], self._place(item["md5"])) for item in listing]
        return iter(found if all(copy.exists() for _, copy in found) else [])

    def add(self, path: str) -> dict[str, Any]:
        """Keeps a copy of an output, and returns its entry for `dvc.lock`."""
        root = self.project / path
        files = list(files_in(root))
        for file in files:
            self._objects.add(str(file), self._repo.fs, content_hash(file))
        entry = {"path": path, "hash": "md5", "md5": content_hash(root)}
        if root.is_dir():
            self._objects.add_bytes(entry["md5"], folder_listing(root, files))
        count = {"nfiles": len(files)} if root.is_dir() else {}
        return {**entry, "size": sum(file.stat().st_size for file in files), **count}

    def _place(self, md5: str) -> Path:
        return Path(self._objects.oid_to_path(md5))
