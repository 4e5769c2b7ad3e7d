"""Each command at 1, 10 and 100 times the usual size, under a cap on memory.

python -m benchmarks.growth [JOB]...

The text is made up, with word frequencies like those of prose, so no corpus is needed. Growth is
the last size's figure over the one before: at most 10 is linear.
"""

import json
import os
import random
import resource
import subprocess
import sys
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import accumulate
from pathlib import Path
from tempfile import TemporaryDirectory, TemporaryFile
from typing import NamedTuple

import click

ARTICLE, SUMMARY = 4_000, 300  # characters
_COMMONEST = "the of and to a in that it was with"
_WORDS = 30_000


class Writer:
    def __init__(self) -> None:
        self._lottery = lottery = random.Random(0)
        letters = "etaoinshrdlucmfwyp"
        rare = ("".join(lottery.choices(letters, k=lottery.randint(3, 9))) for _ in range(_WORDS))
        self._words = [*_COMMONEST.split(), *rare]
        self._weights = list(accumulate(1 / rank for rank in range(1, len(self._words) + 1)))

    def text(self, characters: int, *, ends: str = ". ") -> str:
        sentences, size = [], 0
        while size < characters:
            count = self._lottery.randint(10, 35)
            words = self._lottery.choices(self._words, cum_weights=self._weights, k=count)
            sentences.append(" ".join(words).capitalize() + ends)
            size += len(sentences[-1])
        return "".join(sentences)[:characters]


Rows = Iterator[dict[str, str]]


def articles(writer: Writer, count: int) -> Rows:
    for number in range(count):
        document = writer.text(ARTICLE)
        texts = {"summary": document[:SUMMARY], "reference": writer.text(SUMMARY)}
        yield {"id": str(number), "document": document, **texts}


def one_document(writer: Writer, characters: int) -> Rows:
    yield {"document": writer.text(characters), "summary": writer.text(SUMMARY)}


def one_pair(writer: Writer, characters: int, ends: str = ". ") -> Rows:
    yield {column: writer.text(characters, ends=ends) for column in ("summary", "reference")}


class Job(NamedTuple):
    rows: Callable[[Writer, int], Rows]
    usual_size: int
    unit: str
    commands: Sequence[str]  # in turn, each in the folder `project` once there is one


_INIT = "init project --data in.jsonl --document-column document --summary-column summary"
_PROJECT = ["run download", "run tokenize", "run oracle", "check", "show 0"]
JOBS = {
    "summarize": Job(articles, 100, "rows", ["summarize in.jsonl"]),
    "summarize-long": Job(
        one_document, 40_000, "characters", ["summarize in.jsonl", "summarize in.jsonl --ratio .5"]
    ),
    "score": Job(articles, 100, "rows", ["score in.jsonl", "compare in.jsonl in.jsonl"]),
    "score-long": Job(one_pair, 4_000, "characters a side", ["score in.jsonl"]),
    "score-sentence": Job(
        partial(one_pair, ends=" "), 4_000, "characters in one sentence", ["score in.jsonl"]
    ),
    "label": Job(articles, 100, "rows", ["label in.jsonl"]),
    "label-long": Job(one_document, 40_000, "characters", ["label in.jsonl"]),
    "project": Job(articles, 100, "rows", [_INIT, *_PROJECT]),
}


class Cost(NamedTuple):
    seconds: float  # of CPU
    megabytes: float


def measure(command: str, folder: Path, cap: int) -> Cost:
    """The cap is on the heap, since libraries map far more addresses than they use."""
    limit = partial(resource.setrlimit, resource.RLIMIT_DATA, (cap * 10**6,) * 2)
    with TemporaryFile() as log:
        process = subprocess.Popen(
            [sys.executable, "-m", "latsum", *command.split()],
            cwd=folder / "project" if (folder / "project").exists() else folder,
            env=os.environ | {"OMP_NUM_THREADS": "1"},
            stdout=subprocess.DEVNULL,
            stderr=log,
            preexec_fn=limit,
        )
        _, status, usage = os.wait4(process.pid, 0)
        process.returncode = os.waitstatus_to_exitcode(status)
        if process.returncode:
            log.seek(0)
            raise click.ClickException(
                f"`latsum {command}` failed under {cap:,} MB:\n{log.read().decode()[-1000:]}"
            )
    return Cost(usage.ru_utime + usage.ru_stime, usage.ru_maxrss * 1024 / 1e6)


def costs_at(job: Job, size: int, cap: int) -> list[Cost]:
    with TemporaryDirectory() as folder:
        with Path(folder, "in.jsonl").open("w") as file:
            file.writelines(json.dumps(row) + "\n" for row in job.rows(Writer(), size))
        return [measure(command, Path(folder), cap) for command in job.commands]


@click.command(help=__doc__)
@click.argument("jobs", nargs=-1, type=click.Choice(list(JOBS)))
@click.option("--step", type=click.IntRange(2), default=10, help="From one size to the next.")
@click.option("--cap", type=click.IntRange(1), default=2000, show_default=True, help="In MB.")
def main(jobs: tuple[str, ...], step: int, cap: int) -> None:
    for name in jobs or JOBS:
        job = JOBS[name]
        sizes = [job.usual_size * step**power for power in range(3)]
        click.echo(f"{name}: {', '.join(f'{size:,}' for size in sizes)} {job.unit}")
        costs_at(job, sizes[0], cap)  # so that compiling is not counted
        table = [costs_at(job, size, cap) for size in sizes]
        for command, *costs in zip(job.commands, *table, strict=True):
            cells = "".join(f"{cost.seconds:7.1f} s{cost.megabytes:6.0f} MB" for cost in costs)
            time, memory = (last / before for before, last in zip(*costs[1:], strict=True))
            title = command.replace(_INIT, "init").replace(" in.jsonl", "")
            click.echo(f"  {title:22}{cells}   growth: time {time:.1f}, memory {memory:.1f}")


if __name__ == "__main__":
    main()
