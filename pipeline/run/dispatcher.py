"""A run's side: hand jobs to Luigi's scheduler, and see each of them to its end."""

import logging
import multiprocessing
import signal
import threading
import time
from collections import Counter
from contextlib import ExitStack
from multiprocessing.process import BaseProcess
from pathlib import Path
from typing import Self

from luigi.task_status import DONE, FAILED, RUNNING
from luigi.worker import KeepAliveThread

from latsum.errors import LatsumError
from latsum.pipeline.base.files import package_digest
from latsum.pipeline.base.launch import Runtime
from latsum.pipeline.base.stage import Stage
from latsum.pipeline.run.jobs import Ending, Job, NotDoneError, params_digest
from latsum.pipeline.run.scheduler import (
    PING_SECONDS,
    POLL_SECONDS,
    alive,
    answer_through,
    connected,
    new_name,
)
from latsum.pipeline.run.shared_folder import wait_until_visible
from latsum.pipeline.run.worker import work_for_parent

logger = logging.getLogger(__name__)

# A job that has outlived so many workers is probably what kills them.
MOST_DEATHS = 3


class Dispatcher(ExitStack):
    """With no `runtime.scheduler`, it brings its own workers."""

    def __init__(self, runtime: Runtime) -> None:
        super().__init__()
        self.runtime, self.name = runtime, new_name("run")
        self.undone: dict[Stage, list[Job]] = {}
        self.outputs: dict[Stage, list[Path]] = {}
        self.processes: dict[str, BaseProcess] = {}
        self.deaths = Counter[Job]()
        self.takers: dict[Job, str] = {}
        self.alone_since: float | None = None

    def __enter__(self) -> Self:
        self.scheduler = self.enter_context(connected(self.runtime.scheduler, self.name))
        if self.runtime.scheduler:
            # Workers drop the jobs of a run that has left, or is silent while busy with its own.
            self.callback(self.scheduler.disable_worker, worker=self.name)
            pings = KeepAliveThread(self.scheduler, self.name, PING_SECONDS, lambda _: None)
            pings.daemon = True
            pings.start()
            self.callback(pings.stop)
        return self

    def submit(self, stage: Stage, *, whole: bool) -> None:
        """Its missing shards and, with `whole`, the stage itself after them."""
        tasks = {
            str(at): shard for at, shard in enumerate(stage.requires()) if not shard.complete()
        }
        tasks |= {"": stage} if whole else {}
        workspace = _workspace() if self.runtime.scheduler else Path()
        digests = package_digest(), params_digest(stage.launch.recipe.params)
        self.outputs[stage] = [Path(task.output().path) for task in tasks.values()]
        self.undone[stage] = [
            Job(self.name, stage.label, shard, str(workspace), stage.launch_file, *digests)
            for shard in tasks
        ]
        for job in self.undone[stage]:
            self._add(stage, job)
        if not self.runtime.scheduler:
            jobs = sum(map(len, self.undone.values()))
            for device in self.runtime.processes[len(self.processes) : jobs]:
                self._start_worker(device)

    def wait(self) -> Stage:
        """The next stage whose jobs are all done, once this machine can see their results."""
        while True:
            for stage, jobs in self.undone.items():
                if not jobs:
                    del self.undone[stage]
                    wait_until_visible(self.outputs.pop(stage))
                    return stage
            time.sleep(POLL_SECONDS)
            # A worker that ends after a failure has reported it first.
            ended = [name for name, process in self.processes.items() if not process.is_alive()]
            self._follow_jobs()
            if ended:
                raise LatsumError(self._cause_of_death(ended[0]))
            if self.runtime.scheduler and all(self.undone.values()):
                self._check_company()

    def _start_worker(self, device: str) -> None:
        # A fork can hang once its parent has used torch.
        context, name = multiprocessing.get_context("spawn"), new_name("worker")
        pipe, far_end = context.Pipe()
        process = context.Process(target=work_for_parent, args=(far_end, name, device), daemon=True)
        # Ctrl-C reaches every process of the terminal, and is the run's to handle.
        handler = signal.signal(signal.SIGINT, signal.SIG_IGN)
        process.start()
        signal.signal(signal.SIGINT, handler)
        self.callback(process.join)
        self.callback(process.kill)
        far_end.close()
        threading.Thread(target=answer_through, args=(pipe, self.scheduler), daemon=True).start()
        self.processes[name] = process

    def _add(self, stage: Stage, job: Job) -> None:
        shards = [] if job.shard else [each.task_id for each in self.undone[stage] if each.shard]
        self.scheduler.add_task(
            task_id=job.task_id,
            worker=self.name,
            module=job.task_module,
            family=job.task_family,
            params=job.to_str_params(),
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
                    self.takers.pop(job, None)
                elif task["status"] == FAILED:
                    why = NotDoneError.parse(self.scheduler.fetch_error(job.task_id)["error"])
                    self._judge(job, why, task["worker_running"])
                    self._add(stage, job)
                elif task["status"] == RUNNING and self.takers.get(job) != task["worker_running"]:
                    self.takers[job] = task["worker_running"]
                    if self.runtime.scheduler:
                        logger.info("%s has taken %s.", task["worker_running"], job.name)

    def _judge(self, job: Job, why: NotDoneError, worker: str | None) -> None:
        """Returns if another worker should try."""
        if why.ending == Ending.FAILED:
            raise LatsumError(f"In {job.name}: {why.reason}")
        if why.ending == Ending.DIED:
            self.deaths[job] += 1
            death = f"A worker died in {job.name}. {why.reason}"
            if self.deaths[job] == MOST_DEATHS:
                raise LatsumError(death)
            logger.warning("%s Another will take its task.", death)
        if why.ending == Ending.REFUSED:
            if self.processes:
                raise LatsumError("The code changed while it ran.")
            # The run dismisses it, since to a worker a dead run's job looks just as wrong.
            if worker in alive(self.scheduler):
                logger.warning("%s is refused. %s", worker, why.reason)
                self.scheduler.disable_worker(worker=worker)

    def _cause_of_death(self, worker: str) -> str:
        if not (status := self.processes[worker].exitcode):
            return "The code changed while it ran."
        jobs = [job.name for job, taker in self.takers.items() if taker == worker]
        work = ", ".join(jobs or [stage.label for stage in self.undone])
        how = f"was killed by signal {-status}" if status < 0 else f"exited with {status}"
        return f"A worker died in {work}. Its process {how}, perhaps for lack of memory."

    def _check_company(self) -> None:
        url, patience = self.runtime.scheduler, self.runtime.worker_wait
        if any(name.startswith("worker") for name in alive(self.scheduler)):
            self.alone_since = None
        elif self.alone_since is None:
            self.alone_since = time.monotonic()
            logger.info("Waiting for a worker. Start one here: latsum worker --scheduler %s", url)
        elif patience and time.monotonic() - self.alone_since > patience:
            raise LatsumError(
                f"No worker has been alive for {patience:g} s. To wait for workers that are in a "
                "queue, such as Slurm's, set runtime.worker_wait: null."
            )


def _workspace() -> Path:
    """Where this folder lies within the project. DVC runs a queued experiment in .dvc/tmp."""
    parts = Path.cwd().parts
    return Path(*parts[parts.index(".dvc") :]) if ".dvc" in parts else Path()
