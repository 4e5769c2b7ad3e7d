"""Luigi's own `Worker`, doing one job after another in one process, for one device."""

import json
import logging
import multiprocessing
import os
import signal
import sys
import threading
from collections import deque
from multiprocessing.connection import Connection
from typing import Any

import luigi.worker
from luigi.task_status import FAILED, RUNNING

from latsum.errors import LatsumError
from latsum.pipeline.base.files import is_package_as_loaded
from latsum.pipeline.params import PARAMS_FILE, read_yaml
from latsum.pipeline.run.failures import cause_of
from latsum.pipeline.run.jobs import Ending, Job, NotDoneError
from latsum.pipeline.run.scheduler import (
    PING_SECONDS,
    POLL_SECONDS,
    alive,
    connected,
    new_name,
    reached_through,
)
from latsum.process import set_up_process

logger = logging.getLogger(__name__)


class Assistant:
    """Stands between Luigi's `Worker` and the scheduler, and takes each job that gets through."""

    def __init__(self, scheduler: Any, name: str, device: str, *, is_quiet: bool = False) -> None:
        self.scheduler, self.name, self.device, self.is_quiet = scheduler, name, device, is_quiet
        self.job: Job | None = None
        self.last_run = ""
        self.refusal: str | None = None
        # After a job broke off, an import may be half done or CUDA stuck. Or the code is old.
        self.needs_restart = False

    def work(self) -> None:
        """Until it is dismissed or needs a restart."""
        Job.take = self.take
        self.worker = luigi.worker.Worker(
            self,
            self.name,
            assistant=True,
            keep_alive=True,
            wait_interval=POLL_SECONDS,
            wait_jitter=0,
            ping_interval=PING_SECONDS,
            send_failure_email=False,
        )
        # It would keep every poll, for a summary that is never printed.
        self.worker._get_work_response_history = deque(maxlen=1)  # type: ignore[assignment]
        with self.worker:
            self.worker.run()

    def take(self, job: Job) -> None:
        if job.run_name not in alive(self.scheduler):
            raise NotDoneError(Ending.RETURNED)
        if job.run_name != self.last_run and not is_package_as_loaded():
            raise self._last_job(Ending.RETURNED)
        self.last_run, self.refusal = job.run_name, job.refusal()
        if self.refusal:
            raise NotDoneError(Ending.REFUSED, self.refusal)
        if not self.is_quiet:
            logger.info("Taking %s.", job.name)
        try:
            self.job = job
            job.do(self.device)
        except Exception as error:
            raise self._last_job(Ending.FAILED, cause_of(error)) from error
        finally:
            self.job = None

    def _last_job(self, ending: Ending, reason: str = "") -> NotDoneError:
        self.needs_restart = True
        self.worker.handle_interrupt(signal.SIGUSR1, None)  # Luigi's sign to ask for no more
        return NotDoneError(ending, reason)

    def leave(self) -> None:
        """Hand back the job in hand, so that the run need not wait to find this worker dead."""
        returned = json.dumps(NotDoneError(Ending.RETURNED).args)
        for task_id, task in self.scheduler.task_list(RUNNING, limit=False).items():
            if task["worker_running"] == self.name:
                self.scheduler.add_task(
                    task_id, FAILED, worker=self.name, assistant=True, expl=returned
                )
        self.scheduler.disable_worker(worker=self.name)

    # The scheduler, as Luigi's `Worker` sees it.

    def __getattr__(self, method: str) -> Any:
        return getattr(self.scheduler, method)

    def get_work(self, **request: Any) -> Any:
        """`Worker` would import whatever module a task names."""
        reply = self.scheduler.get_work(**request)
        if "task_family" in reply and (
            (reply["task_module"], reply["task_family"]) != (Job.__module__, Job.task_family)
            or set(reply["task_params"]) != set(Job.get_param_names())
        ):
            self.leave()
            raise LatsumError(
                f"The task {reply['task_id']!r} is not from this version of latsum. "
                "Give the workers a scheduler of their own, and the same code as the run."
            )
        return reply

    def ping(self, **request: Any) -> Any:
        """Luigi calls it from a thread of its own, which can so stop the job of a run that left."""
        reply, job = self.scheduler.ping(**request), self.job
        if job and not self.needs_restart and job.run_name not in alive(self.scheduler):
            self.needs_restart = True
            signal.pthread_kill(threading.main_thread().ident or 0, signal.SIGTERM)
        return reply


def work(url: str, device: str) -> None:
    """Serve every run of this project, until stopped or refused."""
    from latsum.models.nn.devices import prepare_device

    read_yaml(PARAMS_FILE)  # or else this is no project
    # Before joining: the GPU may not work, and no ping gets out while torch loads.
    chosen = str(prepare_device(device, threads=1))
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # as Slurm ends a job
    name = new_name("worker")
    with connected(url, name) as scheduler:
        assistant = Assistant(scheduler, name, chosen)
        logger.info("%s has joined %s, on %s.", name, url, chosen)
        try:
            assistant.work()
        except KeyboardInterrupt:
            assistant.refusal = None  # it was not dismissed
        assistant.leave()
    if assistant.needs_restart:
        logger.info("%s starts afresh.", name)
        command = ["-m", "latsum", "worker", "--scheduler", url, "--device", device]
        os.execv(sys.executable, [sys.executable, *command])
    if assistant.refusal:
        raise LatsumError(f"This worker is refused. {assistant.refusal}")


def work_for_parent(pipe: Connection, name: str, device: str) -> None:
    """As one of a run's own processes, which the run kills when it is done."""
    set_up_process()
    # Nothing forks. But under "spawn", the locks of Luigi's queue would outlive the kill.
    multiprocessing.set_start_method("fork", force=True)
    Assistant(reached_through(pipe), name, device, is_quiet=True).work()
