"""Time one contender in a process of its own, so that its memory and its caches are its own."""

import logging
import multiprocessing
import os
import re
import resource
import time
from collections.abc import Callable, Mapping
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

from latsum.process import set_up_process

OURS = "latsum"


@dataclass(frozen=True)
class Contender:
    # Takes the rows, loads and compiles off the clock, and returns the work to time.
    prepare: Callable[[list[Any]], Callable[[], Any]]
    needs: str | None = None  # an optional package
    most_rows: int | None = None  # a slow peer does only the first so many
    is_command: bool = False  # then only its child process counts


@dataclass(frozen=True)
class Job:
    title: str
    rows: Callable[[Path], list[Any]]
    contenders: Mapping[str, Contender]  # ours first
    # Takes the rows, our output and a peer's. It says how well they agree, or raises.
    compare: Callable[[str, list[Any], Any, Any], str]
    rounds: int = 3


class Timing(NamedTuple):
    rate: float  # rows in a CPU second
    megabytes: float
    output: Any


def timed(contender: Contender, rows: list[Any]) -> Timing:
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as process:
        return process.submit(_measure, contender, rows[: contender.most_rows]).result()


def require(condition: object, fault: str) -> None:
    if not condition:
        raise SystemExit(f"The outputs disagree: {fault}.")


def _measure(contender: Contender, rows: list[Any]) -> Timing:
    os.sched_setaffinity(0, {max(os.sched_getaffinity(0))})
    os.environ["RAYON_NUM_THREADS"] = "1"
    set_up_process()
    logging.disable(logging.INFO)
    work = contender.prepare(rows)
    clock = _children_seconds if contender.is_command else time.process_time
    started = clock()
    output = work()
    seconds = clock() - started
    if contender.is_command:
        kibibytes = resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss
    else:  # ru_maxrss would start from the parent's size
        kibibytes = int(re.findall(r"VmHWM:\s*(\d+)", Path("/proc/self/status").read_text())[0])
    return Timing(len(rows) / seconds, kibibytes * 1024 / 1e6, output)


def _children_seconds() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime
