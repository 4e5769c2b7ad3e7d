"""Do jobs in a child process, so that its parent can always answer the scheduler."""

import multiprocessing
import os
import signal
import threading
from contextlib import chdir, suppress
from multiprocessing.connection import Connection
from pathlib import Path

from latsum.errors import LatsumError
from latsum.pipeline.base.files import package_digest
from latsum.pipeline.graph import stage_named
from latsum.pipeline.params import load_params
from latsum.pipeline.provenance import declared_params
from latsum.pipeline.run.failures import cause_of
from latsum.pipeline.run.jobs import Ending, Job, Outcome, params_digest
from latsum.process import set_up_process


class Child:
    """It serves one run, so it loads torch once and never holds an earlier run's code."""

    def __init__(self, run: str, device: str) -> None:
        self.run = run
        # A fork can hang once its parent has used torch.
        context = multiprocessing.get_context("spawn")
        self.pipe, far_end = context.Pipe()
        self.process = context.Process(target=_serve, args=(far_end, device), daemon=True)
        # Ctrl-C reaches every process of the terminal, and is the parent's to handle.
        handler = signal.signal(signal.SIGINT, signal.SIG_IGN)
        self.process.start()
        signal.signal(signal.SIGINT, handler)
        far_end.close()

    def begin(self, job: Job) -> None:
        with suppress(ConnectionError):  # `outcome` will find it dead
            self.pipe.send(job)

    def outcome(self) -> Outcome | None:
        """None while it works."""
        try:
            return self.pipe.recv() if self.pipe.poll() else None
        except (EOFError, ConnectionError):
            self.process.join()
            status = self.process.exitcode or 0
            how = f"was killed by signal {-status}" if status < 0 else f"exited with {status}"
            return Outcome(Ending.DIED, f"Its process {how}, perhaps for lack of memory.")

    def stop(self) -> None:
        self.process.kill()
        self.process.join()
        self.pipe.close()


def _serve(pipe: Connection, device: str) -> None:
    threading.Thread(target=_die_with_parent, daemon=True).start()
    set_up_process()
    with suppress(EOFError, ConnectionError):
        while True:
            job = pipe.recv()
            try:
                outcome = _refusal(job) or _do(job, device)
            except Exception as error:
                outcome = Outcome(Ending.FAILED, cause_of(error))
            pipe.send(outcome)


def _die_with_parent() -> None:
    parent = multiprocessing.parent_process()
    assert parent
    parent.join()
    os._exit(1)


def _refusal(job: Job) -> Outcome | None:
    if job.code_digest != package_digest():
        return Outcome(Ending.REFUSED, "Its code differs from that of the run.")
    launch_file = Path(job.workspace, job.launch_file)
    if not launch_file.is_absolute() and ".." not in launch_file.parts and launch_file.is_file():
        return None  # it takes the params from that file, so they cannot differ
    with suppress(LatsumError):
        if (
            params_digest(declared_params(stage_named(job.stage), load_params()))
            == job.params_digest
        ):
            return Outcome(Ending.REFUSED, f"Its folder, {Path.cwd()}, is not the run's own.")
    return Outcome(Ending.REFUSED, f"Its params, in {Path.cwd()}, differ from those of the run.")


def _do(job: Job, device: str) -> Outcome:
    with chdir(job.workspace):
        stage = stage_named(job.stage).clone(launch_file=job.launch_file, device=device)
        task = stage.requires()[int(job.shard)] if job.shard else stage
        if not task.complete():
            task.run()
    return Outcome(Ending.DONE)
