"""A run's side: hand jobs to Luigi's scheduler, and see each of them to its end."""

import logging
import time
from collections import Counter
from contextlib import ExitStack
from pathlib import Path
from typing import Self

from luigi.task_status import DONE, FAILED, RUNNING

from latsum.errors import LatsumError
from latsum.pipeline.base.files import package_digest
from latsum.pipeline.base.launch import Runtime
from latsum.pipeline.base.stage import Stage
from latsum.pipeline.run.jobs import Ending, Job, Outcome, params_digest
from latsum.pipeline.run.scheduler import alive, connected, new_name
from latsum.pipeline.run.worker import Worker, pause

logger = logging.getLogger(__name__)

# A job that has outlived so many workers is probably what kills them.
MOST_DEATHS = 3


class Dispatcher(ExitStack):
    """With no `runtime.scheduler`, it brings its own workers."""

    def __init__(self, runtime: Runtime) -> None:
        super().__init__()
        self.runtime, self.name = runtime, new_name("run")
        self.undone: dict[Stage, list[Job]] = {}
        self.deaths = Counter[Job]()
        self.announced: dict[Job, str] = {}
        self.alone_since: float | None = None

    def __enter__(self) -> Self:
        self.scheduler = self.enter_context(connected(self.runtime.scheduler, self.name))
        devices = [] if self.runtime.scheduler else self.runtime.processes
        self.workers = [Worker(self.scheduler, device, new_name("worker")) for device in devices]
        for worker in self.workers:
            self.callback(worker.drop_work)
        if self.runtime.scheduler:
            # Workers drop the jobs of a run that has left.
            self.callback(self.scheduler.disable_worker, worker=self.name)
        return self

    def submit(self, stage: Stage, *, whole: bool) -> None:
        """Its missing shards and, with `whole`, the stage itself after them."""
        shards = [str(at) for at, shard in enumerate(stage.requires()) if not shard.complete()]
        workspace = _workspace() if self.runtime.scheduler else Path()
        digests = package_digest(), params_digest(stage.launch.recipe.params)
        self.undone[stage] = [
            Job(self.name, stage.label, shard, str(workspace), stage.launch_file, *digests)
            for shard in ([*shards, ""] if whole else shards)
        ]
        for job in self.undone[stage]:
            self._add(stage, job)

    def wait(self) -> Stage:
        """The next stage whose jobs are all done."""
        while True:
            for stage, jobs in self.undone.items():
                if not jobs:
                    del self.undone[stage]
                    return stage
            self.scheduler.ping(worker=self.name)
            for worker in self.workers:
                worker.step()
            self._follow_jobs()
            if all(self.undone.values()):
                self._check_company()
                pause(self.workers)

    def _add(self, stage: Stage, job: Job) -> None:
        shards = [] if job.shard else [each.task_id for each in self.undone[stage] if each.shard]
        self.scheduler.add_task(
            task_id=job.task_id,
            worker=self.name,
            family=job.stage,
            params=job._asdict(),
            deps=shards,
            priority=int(stage.is_heavy),  # the longest jobs begin first
            expl="",
        )

    def _follow_jobs(self) -> None:
        tasks = self.scheduler.task_list(search=self.name, limit=False)
        for stage, jobs in self.undone.items():
            for job in list(jobs):
                task = tasks.get(job.task_id)
                if task is None:  # the scheduler was restarted
                    self._add(stage, job)
                elif task["status"] == DONE:
                    jobs.remove(job)
                elif task["status"] == FAILED:
                    self._judge(
                        job, Outcome.parse(self.scheduler.fetch_error(job.task_id)["error"])
                    )
                    self._add(stage, job)
                elif (
                    task["status"] == RUNNING and self.announced.get(job) != task["worker_running"]
                ):
                    self.announced[job] = task["worker_running"]
                    if self.runtime.scheduler:
                        logger.info("%s has taken %s.", task["worker_running"], job.name)

    def _judge(self, job: Job, outcome: Outcome) -> None:
        """Returns if another worker should try."""
        if outcome.ending == Ending.FAILED:
            raise LatsumError(f"In {job.name}: {outcome.reason}")
        if outcome.ending == Ending.DIED:
            self.deaths[job] += 1
            death = f"A worker died in {job.name}. {outcome.reason}"
            if self.workers or self.deaths[job] == MOST_DEATHS:
                raise LatsumError(death)
            logger.warning("%s Another will take its task.", death)
        if outcome.ending == Ending.REFUSED:
            if self.workers:
                raise LatsumError("The code changed while it ran.")
            # The run dismisses it, since to a worker a dead run's job looks just as wrong.
            if outcome.worker in alive(self.scheduler):
                logger.warning("%s is refused. %s", outcome.worker, outcome.reason)
                self.scheduler.disable_worker(worker=outcome.worker)

    def _check_company(self) -> None:
        url, patience = self.runtime.scheduler, self.runtime.worker_wait
        if not url or any(name.startswith("worker") for name in alive(self.scheduler)):
            self.alone_since = None
        elif self.alone_since is None:
            self.alone_since = time.monotonic()
            logger.info("Waiting for a worker. Start one here: latsum worker --scheduler %s", url)
        elif time.monotonic() - self.alone_since > patience:
            raise LatsumError(f"No worker has been alive for {patience:g} s (runtime.worker_wait).")


def _workspace() -> Path:
    """Where this folder lies within the project. DVC runs a queued experiment in .dvc/tmp."""
    parts = Path.cwd().parts
    return Path(*parts[parts.index(".dvc") :]) if ".dvc" in parts else Path()
