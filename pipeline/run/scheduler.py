"""Luigi's central scheduler: serve it, or reach it."""

import logging
import os
import socket
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import luigi.configuration
from luigi.rpc import RemoteScheduler, RPCError
from luigi.scheduler import WORKER_STATE_ACTIVE, Scheduler

from latsum.errors import LatsumError

logger = logging.getLogger(__name__)

POLL_SECONDS = 0.2


class _Forgetful(Scheduler):
    """Runs hand in their tasks again after a restart, so no pickle of them is kept."""

    def load(self) -> None:
        pass

    def dump(self) -> None:
        pass


def serve(address: str, port: int, worker_timeout: float) -> None:
    from luigi.server import run

    logger.info("Starting luigid at http://%s:%d. It has no authentication.", address, port)
    run(port, address, scheduler=_Forgetful(worker_disconnect_delay=worker_timeout))


@contextmanager
def connected(url: str | None, name: str) -> Iterator[Any]:
    """Join it under `name`. With no URL, the same scheduler runs within this process."""
    if url is None:
        yield _Forgetful(worker_disconnect_delay=float("inf"))
        return
    # Luigi would try for a minute, with a traceback for each try.
    for key, value in {"attempts": "10", "wait": "1"}.items():
        luigi.configuration.get_config().set("core", f"rpc-retry-{key}", value)
    luigi.configuration.get_config().set("core", "rpc-log-retries", "false")
    try:
        scheduler: Any = RemoteScheduler(url)
        scheduler.ping(worker=name)
        yield scheduler
    except RPCError as error:
        message = f"No scheduler answers at {url}. Start one with `latsum scheduler`."
        raise LatsumError(message) from error


def new_name(role: str) -> str:
    return f"{role}-{socket.gethostname()}-{os.getpid()}-{os.urandom(3).hex()}"


def alive(scheduler: Any) -> dict[str, dict[str, Any]]:
    """The workers, and the runs, which Luigi counts among them."""
    listed = scheduler.worker_list(include_running=False)
    return {each["name"]: each for each in listed if each["state"] == WORKER_STATE_ACTIVE}
