"""Luigi's central scheduler: serve it, reach it, or share one with this machine's processes."""

import logging
import os
import socket
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import partial
from multiprocessing.connection import Connection
from typing import Any

from luigi.configuration import get_config
from luigi.rpc import RemoteScheduler, RPCError
from luigi.scheduler import WORKER_STATE_ACTIVE, Scheduler

from latsum.errors import LatsumError

logger = logging.getLogger(__name__)

POLL_SECONDS, PING_SECONDS = 0.1, 0.5


class _Scheduler(Scheduler):
    """The run decides what is tried again, and hands in its tasks anew after a restart."""

    def __init__(self, worker_timeout: float) -> None:
        super().__init__(worker_disconnect_delay=worker_timeout, retry_delay=-1)

    def load(self) -> None:
        pass

    def dump(self) -> None:
        pass


def serve(address: str, port: int, worker_timeout: float) -> None:
    from luigi.server import run

    logger.info("Starting luigid at http://%s:%d. It has no authentication.", address, port)
    run(port, address, scheduler=_Scheduler(worker_timeout))


@contextmanager
def connected(url: str | None, name: str) -> Iterator[Any]:
    """Join it under `name`. With no URL, the same scheduler runs within this process."""
    logging.getLogger("luigi-interface").setLevel(logging.CRITICAL)
    if url is None:
        local = _Scheduler(float("inf"))
        yield _OneAtATime(lambda method, args, kwargs: getattr(local, method)(*args, **kwargs))
        return
    # Luigi would try for a minute.
    config, retries = get_config(), {"rpc-retry-attempts": "10", "rpc-retry-wait": "1"}
    for key, value in retries.items():
        config.set("core", key, value)
    scheduler: Any = RemoteScheduler(url)
    for key in retries:  # or else `luigi.build` warns that it does not know them
        config.remove_option("core", key)
    try:
        scheduler.ping(worker=name)
        yield scheduler
    except RPCError as error:
        message = f"No scheduler answers at {url}. Start one with `latsum scheduler`."
        raise LatsumError(message) from error


def answer_through(pipe: Connection, scheduler: Any) -> None:
    """A pipe, since any user of the machine could reach a port."""
    with pipe, suppress(EOFError, ConnectionError):
        while True:
            method, args, kwargs = pipe.recv()
            pipe.send(getattr(scheduler, method)(*args, **kwargs))


def reached_through(pipe: Connection) -> Any:
    """The scheduler of this process's parent, with which this process ends."""

    def ask(*call: Any) -> Any:
        try:
            pipe.send(call)
            return pipe.recv()
        except (EOFError, ConnectionError):
            os._exit(1)

    logging.getLogger("luigi-interface").setLevel(logging.CRITICAL)
    return _OneAtATime(ask)


class _OneAtATime:
    """A scheduler that threads may share."""

    def __init__(self, call: Callable[[str, Any, Any], Any]) -> None:
        self._call, self._lock = call, threading.Lock()

    def __getattr__(self, method: str) -> Callable[..., Any]:
        return partial(self._locked, method)

    def _locked(self, method: str, *args: Any, **kwargs: Any) -> Any:
        with self._lock:
            return self._call(method, args, kwargs)


def new_name(role: str) -> str:
    return f"{role}-{socket.gethostname()}-{os.getpid()}-{os.urandom(3).hex()}"


def alive(scheduler: Any) -> set[str]:
    """The workers, and the runs, which Luigi counts among them."""
    listed = scheduler.worker_list(include_running=False)
    return {each["name"] for each in listed if each["state"] == WORKER_STATE_ACTIVE}
