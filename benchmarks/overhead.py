"""What the pipeline costs when there is no work: python -m benchmarks.overhead PROJECT

The project must be up to date. Each stage then runs again, in a copy, to time its imports.
"""

import re
import shutil
import subprocess
import sys
import time
from collections import Counter
from contextlib import chdir
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

import click

from latsum.pipeline.graph import active_stages
from latsum.pipeline.params import load_params

# Every stage loads the rest, which is mostly Luigi, pydantic, NumPy, PyArrow and the stages.
HEAVY = ("torch", "numba", "pandas", "matplotlib", "fasttext", "nltk", "dvc")


def idle_repro() -> float:
    started = time.perf_counter()
    command = [sys.executable, "-m", "dvc", "repro"]
    output = subprocess.run(command, check=True, capture_output=True, text=True).stdout
    if set(re.findall("Running stage '(.*)'", output)) - {"code"}:
        raise click.ClickException("The project was not up to date. It is now, so run this again.")
    return time.perf_counter() - started


def import_seconds(stage: str) -> Counter[str]:
    """By the heavy package that began each import."""
    command = [sys.executable, "-X", "importtime", "-m", "latsum", "run", stage]
    log = subprocess.run(command, check=True, capture_output=True, text=True).stderr
    seconds: Counter[str] = Counter()
    owner, owner_depth = None, 0
    # A module is listed after those that it imports.
    for own, indent, package in reversed(re.findall(r"time: +(\d+) \|.*\|( +)(\w+)", log)):
        if owner is None or len(indent) <= owner_depth:
            owner, owner_depth = (package if package in HEAVY else None), len(indent)
        seconds[owner or "the rest"] += int(own) / 1e6
    return seconds


@click.command(help=__doc__)
@click.argument("project", type=click.Path(exists=True, file_okay=False, path_type=Path))
def main(project: Path) -> None:
    with chdir(source := project.resolve()):
        seconds = median(idle_repro() for _ in range(5))
        stages = [stage.label for stage in active_stages(load_params().runs)]
    click.echo(f"`dvc repro` with nothing to do, over {len(stages)} stages: {seconds:.2f} s")
    with TemporaryDirectory() as folder, chdir(folder):
        ignore = shutil.ignore_patterns(".venv")
        shutil.copytree(source, ".", symlinks=True, ignore=ignore, dirs_exist_ok=True)
        for stage in stages:
            parts = (f"{name} {spent:.2f}" for name, spent in import_seconds(stage).most_common())
            click.echo(f"  {stage:28}{', '.join(parts)}")


if __name__ == "__main__":
    main()
