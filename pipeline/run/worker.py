"""A worker takes one job at a time from the scheduler, for one device.

Luigi's own `Worker` forks for each task, and imports whatever module a task names.
"""

import json
import logging
import signal
import socket
import time
from collections.abc import Sequence
from contextlib import suppress
from multiprocessing.connection import wait
from typing import Any

from luigi.scheduler import WORKER_STATE_DISABLED
from luigi.task_status import DONE, FAILED

from latsum.errors import LatsumError
from latsum.pipeline.params import PARAMS_FILE, read_yaml
from latsum.pipeline.run.execution import Child
from latsum.pipeline.run.jobs import Ending, Job, Outcome
from latsum.pipeline.run.scheduler import POLL_SECONDS, alive, connected, new_name

logger = logging.getLogger(__name__)


class Worker:
    def __init__(self, scheduler: Any, device: str, name: str) -> None:
        self.scheduler, self.device, self.name = scheduler, device, name
        self.child: Child | None = None
        self.job: Job | None = None
        self.refusal = ""
        self.is_dismissed = False

    def step(self) -> Job | None:
        """Report what has ended, and take more work. Returns a job that it has just begun."""
        self.scheduler.ping(worker=self.name)
        if self.child and self.job and (outcome := self.child.outcome()):
            self._report(outcome)
        if self.child and self.child.run not in alive(self.scheduler):
            self.drop_work()
        if self.job:
            return None
        while job := self._next_job():
            self.job = job
            if job.run in alive(self.scheduler):
                self._begin(job)
                return job
            self._report(Outcome(Ending.RETURNED))
        return None

    def drop_work(self) -> None:
        self._stop_child()
        if self.job:
            self._report(Outcome(Ending.RETURNED))

    def _next_job(self) -> Job | None:
        reply = self.scheduler.get_work(
            worker=self.name, host=socket.gethostname(), assistant=True, current_tasks=[]
        )
        self.is_dismissed = reply["worker_state"] == WORKER_STATE_DISABLED
        if not reply["task_id"]:
            return None
        if set(reply["task_params"]) != set(Job._fields):
            raise LatsumError(
                f"The task {reply['task_id']} is not from this version of latsum. "
                "Give the workers a scheduler of their own, and the same code as the run."
            )
        return Job(**reply["task_params"])

    def _begin(self, job: Job) -> None:
        if not self.child or self.child.run != job.run:
            self._stop_child()
            self.child = Child(job.run, self.device)
        self.child.begin(job)

    def _report(self, outcome: Outcome) -> None:
        job, self.job = self.job, None
        assert job
        if outcome.ending in (Ending.FAILED, Ending.DIED):
            self._stop_child()
        self.refusal = outcome.reason if outcome.ending == Ending.REFUSED else ""
        self.scheduler.add_task(
            task_id=job.task_id,
            worker=self.name,
            assistant=True,
            status=DONE if outcome.ending == Ending.DONE else FAILED,
            expl=json.dumps(outcome._replace(worker=self.name)),
        )

    def _stop_child(self) -> None:
        if self.child:
            self.child.stop()
        self.child = None


def pause(workers: Sequence[Worker]) -> None:
    """Until one of them has an outcome, or it is time to ask the scheduler again."""
    if pipes := [worker.child.pipe for worker in workers if worker.child and worker.job]:
        wait(pipes, POLL_SECONDS)
    else:
        time.sleep(POLL_SECONDS)


def work(url: str, device: str) -> None:
    """Serve every run of this project, until stopped or refused."""
    read_yaml(PARAMS_FILE)  # or else this is no project
    if device.startswith("cuda"):
        from latsum.models.nn.devices import prepare_device

        prepare_device(device, threads=1)
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # as Slurm ends a job
    name = new_name("worker")
    with connected(url, name) as scheduler:
        worker = Worker(scheduler, device, name)
        logger.info("%s has joined %s, on %s.", worker.name, url, device)
        with suppress(KeyboardInterrupt):
            while not worker.is_dismissed:
                if job := worker.step():
                    logger.info("Taking %s.", job.name)
                pause([worker])
        worker.drop_work()
        scheduler.disable_worker(worker=worker.name)
    if worker.is_dismissed and worker.refusal:
        raise LatsumError(f"This worker is refused. {worker.refusal}")
