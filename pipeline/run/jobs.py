"""What passes through Luigi's scheduler. It only names work: the rest lies in the shared folder."""

import hashlib
import json
from collections.abc import Callable
from contextlib import chdir, suppress
from enum import StrEnum
from pathlib import Path
from typing import ClassVar, Self

import luigi

from latsum.errors import LatsumError
from latsum.pipeline.base.files import package_digest
from latsum.pipeline.base.launch import Launch
from latsum.pipeline.graph import stage_named, templates
from latsum.pipeline.params import load_params
from latsum.pipeline.provenance import declared_params
from latsum.pipeline.run.failures import cause_of
from latsum.pipeline.run.shared_folder import refresh, wait_until_visible
from latsum.pipeline.systems import with_own


class Ending(StrEnum):
    FAILED = "failed"  # and it would fail anywhere
    DIED = "died"
    REFUSED = "refused"  # the worker is not fit to do it
    RETURNED = "returned"


class NotDoneError(Exception):
    """Why a job is not done. Luigi keeps its arguments, as JSON, as the task's explanation."""

    def __init__(self, ending: Ending, reason: str = "") -> None:
        super().__init__(ending, reason)
        self.ending, self.reason = ending, reason

    @classmethod
    def parse(cls, text: str | None) -> Self:
        """Luigi gives none when it fails the task of a worker that has gone silent."""
        if not text:
            return cls(Ending.DIED, "It stopped answering the scheduler.")
        ending, reason = json.loads(text)
        return cls(Ending(ending), reason)


class Job(luigi.Task):
    """A shard or a whole stage. No other kind of task reaches a worker."""

    # The run that waits for it. Luigi remembers finished tasks, so each run's are new ones.
    run_name = luigi.StrParameter()
    stage = luigi.StrParameter()
    shard = luigi.StrParameter()  # its place among the stage's shards, or "" for the stage itself
    workspace = luigi.StrParameter()  # within the project: a queued experiment has its own
    launch_file = luigi.StrParameter()
    code_digest = luigi.StrParameter()
    params_digest = luigi.StrParameter()

    # Luigi builds a job from its params alone, so the process's worker is set here.
    take: ClassVar[Callable[["Job"], None]]

    @property
    def name(self) -> str:
        return f"{self.stage}, shard {self.shard}" if self.shard else self.stage

    def run(self) -> None:
        type(self).take(self)

    def on_failure(self, exception: BaseException) -> object:
        if isinstance(exception, NotDoneError):
            return exception.args
        return Ending.FAILED, cause_of(exception)

    def refusal(self) -> str | None:
        """Why this process must not do it."""
        if self.code_digest != package_digest():
            return "Its code differs from that of the run."
        launch_file = Path(self.workspace, self.launch_file)
        if not launch_file.is_absolute() and ".." not in launch_file.parts:
            refresh([launch_file])
            if launch_file.is_file():
                return None  # it takes the params from that file, so they cannot differ
        with suppress(LatsumError):
            params = load_params()
            own = declared_params(stage_named(self.stage, params.templates()), params)
            if params_digest(own) == self.params_digest:
                return f"Its folder, {Path.cwd()}, is not the run's own."
        return f"Its params, in {Path.cwd()}, differ from those of the run."

    def do(self, device: str) -> None:
        with chdir(self.workspace):
            launch = Launch.model_validate_json(Path(self.launch_file).read_bytes())
            stage = stage_named(self.stage, templates(with_own(launch.own_systems)))
            stage = stage.clone(launch_file=self.launch_file, device=device)
            wait_until_visible(Path(place) for place in stage.launch.places.values())
            shards = stage.requires()
            if not self.shard:
                wait_until_visible(Path(shard.output().path) for shard in shards)
            task = shards[int(self.shard)] if self.shard else stage
            if not task.complete():
                task.run()


def params_digest(declared: object) -> str:
    return hashlib.blake2b(json.dumps(declared).encode(), digest_size=12).hexdigest()
