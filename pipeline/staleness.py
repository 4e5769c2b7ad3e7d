"""Hold each stage's record against the project as it is now.

`latsum check`, every stage and every reader of results ask here, so they cannot disagree.
"""

import json
import logging
from collections.abc import Iterable, Iterator, Mapping
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple

from latsum import __version__
from latsum.errors import LatsumError
from latsum.pipeline.base.files import content_hash
from latsum.pipeline.base.imported import IMPORT
from latsum.pipeline.base.launch import Recipe
from latsum.pipeline.base.scratch import HASH_MEMO, LOCK_FILE
from latsum.pipeline.base.stage import Stage
from latsum.pipeline.graph import makers
from latsum.pipeline.params import DVC_FILE, PARAMS_FILE, load_params, read_yaml
from latsum.pipeline.project.corpus_copy import changed_original
from latsum.pipeline.provenance import CODE_FILE, Record, digest, read_record, recipe_of

logger = logging.getLogger(__name__)

_MOST_NAMED = 3


class Stale(NamedTuple):
    label: str
    cause: str
    has_record: bool = True

    def __str__(self) -> str:
        return f"{self.label} is stale: {self.cause}"


class Workspace:
    """A project's folder at one moment.

    `for_reading` accepts the code of the release that made a result, and a corpus or a package
    of the user's that is away.
    """

    def __init__(self, root: Path = Path(), *, for_reading: bool = False) -> None:
        self.root, self.for_reading = root, for_reading
        self.params = load_params(root / PARAMS_FILE)
        self.stages = {stage.label: stage for stage in self.params.active_stages()}
        self._recipes: dict[str, Recipe] = {}
        self._blamed: dict[str, Stale | None] = {}
        self._other_releases: set[str] = set()

    @cached_property
    def dvc_stages(self) -> dict[str, Any]:
        file = self.root / DVC_FILE
        return (read_yaml(file).get("stages") or {}) if file.exists() else {}

    def recipe(self, stage: Stage) -> Recipe:
        """What would make it now, apart from its inputs."""
        if stage.title not in self._recipes:
            self._recipes[stage.title] = recipe_of(stage, self.params, {}, self.root)
        return self._recipes[stage.title]

    def expected(self, stage: Stage, record: Record) -> Recipe:
        """What a record must agree with."""
        return self.recipe(stage)

    def hash_of(self, path: str) -> str | None:
        return content_hash(self.root / path, self.root / HASH_MEMO)

    def digests(self) -> dict[str, str]:
        return {stage.title: digest(self.recipe(stage)) for stage in self.stages.values()}

    def makers(self, stage: Stage) -> list[Stage]:
        return makers(stage, list(self.stages.values()))

    def is_frozen(self, stage: Stage) -> bool:
        """By `dvc freeze`, with which a user keeps a result whatever changes."""
        entry = self.dvc_stages.get(stage.entry, {})
        is_there = (self.root / stage.fill(stage.folder)).exists()
        return bool(entry.get("do", entry).get("frozen")) and is_there

    def own_staleness(self, stage: Stage) -> Stale | None:
        """Whatever the state of the stages before it."""
        if record := read_record(self.root / stage.record_path):
            causes = [*self._changes(stage, record), *self._changed_files(stage, record)]
            if "download.path" in stage.sources and (original := changed_original(self.root)):
                causes.append(f"{original} has changed")
            stale = Stale(stage.label, _listed(causes, "; ")) if causes else None
        elif all((self.root / path).exists() for path in stage.output_paths()):
            stale = Stale(stage.label, "no record says what made it", has_record=False)
        else:
            stale = Stale(stage.label, "it has not run", has_record=False)
        return None if stale and self.is_frozen(stage) else stale

    def staleness(self, stage: Stage) -> Stale | None:
        """The earliest stale stage among it and those that it builds on."""
        if stage.label not in self._blamed:
            before = next(filter(None, map(self.staleness, self.makers(stage))), None)
            is_cut_off = before and self.is_frozen(stage)
            self._blamed[stage.label] = None if is_cut_off else before or self.own_staleness(stage)
        return self._blamed[stage.label]

    def require_current(self, stages: Iterable[Stage], way_round: str = "") -> None:
        for stage in stages:
            if stale := self.staleness(stage):
                follower = f" {stage.label} builds on it." if stale.label != stage.label else ""
                raise LatsumError(f"{stale}.{follower}\n{self.cure(stale)} {way_round}".strip())
        if self._other_releases:
            releases = " and ".join(sorted(self._other_releases))
            logger.warning("latsum %s made these results. `dvc repro` makes them anew.", releases)

    def wrongly_locked(self) -> list[Stale]:
        """The stale stages that DVC takes for current, as it does after `dvc commit`."""
        found = []
        for stage in self.stages.values():
            record = read_record(self.root / stage.record_path)
            causes = list(self._changes(stage, record)) if record else []
            if causes and self._is_locked_as_current(stage) and not self.is_frozen(stage):
                found.append(Stale(stage.label, _listed(causes, "; ")))
        return found

    def cure(self, stale: Stale) -> str:
        if self.dvc_stages and "code" not in self.dvc_stages:
            return "An earlier latsum made this project. Run `latsum sync`."
        if not stale.has_record:
            return "Run `dvc repro`, or `dvc pull`."
        if locked := self.wrongly_locked():
            return forced_rerun(locked)
        return "Run `dvc repro`."

    @cached_property
    def _lock(self) -> dict[str, Any]:
        file = self.root / LOCK_FILE
        return (read_yaml(file).get("stages") or {}) if file.exists() else {}

    def _is_locked_as_current(self, stage: Stage) -> bool:
        entry = self._lock.get(stage.label, {})
        line = entry.get("params", {}).get(CODE_FILE.name, {}).get(stage.title)
        record_hash = content_hash(self.root / stage.record_path)
        has_this_record = any(out.get("md5") == record_hash for out in entry.get("outs", []))
        return has_this_record and line == digest(self.recipe(stage))

    def _changes(self, stage: Stage, record: Record) -> Iterator[str]:
        then, now = record.recipe, self.expected(stage, record)
        is_accepted = self.for_reading and record.latsum != __version__
        for section, values in now.params.items():
            used = then.params.get(section, {})
            if section == "runs" and used:  # a system that is not listed is off
                off: dict[str, Any] = {system: [] for system in [*values, *used]}
                used, values = off | used, off | values
            for key in _differing(used, values):
                # Only a release adds or drops a key of ours, and that changes the code.
                if (key in used and key in values) or IMPORT in values:
                    yield f"{section}.{key} was {_told(used, key)} and is now {_told(values, key)}"
        edited = _differing(then.users_code, now.users_code)
        if edited and (now.users_code or not self.for_reading):
            yield f"its code has changed, in {_listed(edited, ', ')}"
        for path, found in now.sources.items():
            if found != then.sources.get(path, found) and (found or not self.for_reading):
                yield f"{path} has changed"

        files, libraries = (
            _differing(then.code, now.code),
            _differing(then.libraries, now.libraries),
        )
        if not (files or libraries or then.architecture != now.architecture):
            return
        if is_accepted:
            self._other_releases.add(record.latsum)
        elif record.latsum != __version__:
            yield f"latsum {record.latsum} made it, with other code"
        elif files or not libraries:
            yield f"its code has changed, in {_listed(files or [str(now.architecture)], ', ')}"
        else:
            for name in libraries:
                yield f"{name} was {then.libraries.get(name)} and is now {now.libraries.get(name)}"

    def _changed_files(self, stage: Stage, record: Record) -> Iterator[str]:
        for kind, hashes in (("input", record.recipe.inputs), ("output", record.outputs)):
            for path, recorded in hashes.items():
                found = self.hash_of(path)
                if found != recorded:
                    yield f"its {kind} {path} {'has changed' if found else 'is missing'}"


def forced_rerun(stages: Iterable[Stale]) -> str:
    """Without `--force`, DVC would skip a stage, or bring the same result from its run cache."""
    labels = " ".join(stale.label for stale in stages)
    return (
        f"dvc.lock takes that result for current. Run `dvc repro --force --single-item {labels}`, "
        "and then `dvc repro`. To keep a result on purpose, give its stage `frozen: true`."
    )


def _differing(then: Mapping[str, object], now: Mapping[str, object]) -> list[str]:
    return [key for key in {**now, **then} if then.get(key, ...) != now.get(key, ...)]


def _told(values: Mapping[str, object], key: str) -> str:
    return json.dumps(values[key], ensure_ascii=False) if key in values else "left out"


def _listed(items: list[str], separator: str) -> str:
    more = len(items) - _MOST_NAMED
    return separator.join([*items[:_MOST_NAMED], *([f"and {more} more"] if more > 0 else [])])
