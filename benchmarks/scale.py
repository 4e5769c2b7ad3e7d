"""Preparation and the trainers' memory, on a corpus as large as CNN/DailyMail and on a tenth of it.

python -m benchmarks.scale DATA

The corpus repeats DATA's training articles under new ids. The params are the preset `paper`, with
two workers and made-up vectors in a file, as many as in fastText's.
"""

import subprocess
import sys
import time
from contextlib import chdir, suppress
from pathlib import Path
from tempfile import TemporaryDirectory, TemporaryFile

import click
import psutil
import pyarrow as pa
import pyarrow.parquet as pq

from latsum.corpus.records import SPLITS
from latsum.pipeline.params import PARAMS_FILE
from latsum.pipeline.project.init import create_project
from latsum.pipeline.project.params_file import apply_overlay

PREPARATION = ("download", "tokenize", "oracle", "vocabulary@1", "embeddings@1", "pairs@1")
TRAINERS = ("extractor@1", "compressor@1", "expect@1")
VECTORS_A_DOCUMENT = 3.5  # a million for the whole corpus


def write_corpus(data: Path, folder: Path, documents: int) -> None:
    folder.mkdir()
    tables = map(pq.read_table, sorted(data.glob("train*.parquet")))
    articles = pa.concat_tables(tables).select(["article", "highlights"])
    validation = test = max(1, documents // 25)
    # Each split repeats articles of its own, since a copy of a held-out one would be skipped.
    held_out = max(1, len(articles) // 25)
    pools = articles[2 * held_out :], articles[:held_out], articles[held_out : 2 * held_out]
    start = 0
    for split, count, pool in zip(SPLITS, (documents, validation, test), pools, strict=True):
        for first in range(start, start + count, 20_000):
            numbers = range(first, min(first + 20_000, start + count))
            # A large stride mixes the sources, so that a tenth is like the whole.
            part = pool.take([number * 7919 % len(pool) for number in numbers])
            part = part.append_column("id", pa.array(map(str, numbers)))
            pq.write_table(part, folder / f"{split}-{first:07}.parquet")
        start += count


def write_vectors(file: Path, corpus: Path, count: int) -> None:
    texts = pq.read_table(min(corpus.glob("train*")))["article"].to_pylist()
    words = sorted({word for text in texts for word in text.split()})[:count]
    words += map("FILLER{}".format, range(len(words), count))
    values = " ".join(f"{number % 19 / 100 - 0.09:.4f}" for number in range(300))
    with file.open("w", encoding="utf-8") as lines:
        lines.write(f"{count} 300\n")
        lines.writelines(f"{word} {values}\n" for word in words)


def run(stage: str, *, until_checkpoint: bool = False) -> float:
    """Prints its seconds, and the most gigabytes that it and its workers held together."""
    started, peak = time.perf_counter(), 0
    command = [sys.executable, "-m", "latsum", "run", stage]
    with TemporaryFile() as log, psutil.Popen(command, stderr=log) as process:
        while process.poll() is None:
            with suppress(psutil.Error):
                family = [process, *process.children(recursive=True)]
                peak = max(peak, sum(member.memory_info().rss for member in family))
            if until_checkpoint and any(Path(".scratch", stage).glob("*/checkpoint.pt")):
                process.kill()
                break
            time.sleep(0.1)
        else:
            if process.returncode:
                log.seek(0)
                raise subprocess.SubprocessError(log.read().decode())
    seconds = time.perf_counter() - started
    click.echo(f"  {stage:14}{seconds:8.1f} s{peak / 1e9:6.1f} GB")
    return seconds


def prepare(data: Path, documents: int, trainers: tuple[str, ...]) -> float:
    click.echo(f"{documents:,} training documents")
    with TemporaryDirectory() as folder, chdir(folder):
        create_project(Path(), "paper")
        write_corpus(data, Path("corpus"), documents)
        write_vectors(Path("words.vec"), Path("corpus"), int(documents * VECTORS_A_DOCUMENT))
        overlay = {
            "download": {"source": "tables", "path": "corpus"},
            "embeddings": {"source": "file", "path": "words.vec"},
            "runtime": {"workers": 2, "device": "cpu", "checkpoint_seconds": 20},
        }
        apply_overlay(overlay, PARAMS_FILE)
        total = sum(map(run, PREPARATION))
        click.echo(f"  {'in all':14}{total:8.1f} s")
        for stage in trainers:
            run(stage, until_checkpoint=True)
    return total


@click.command(help=__doc__)
@click.argument("data", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.option("--documents", type=click.IntRange(100), default=287_113, show_default=True)
@click.option("--trainers/--no-trainers", default=True, help="Run each to its first checkpoint.")
def main(data: Path, documents: int, trainers: bool) -> None:
    tenth = prepare(data.resolve(), documents // 10, ())
    whole = prepare(data.resolve(), documents, TRAINERS if trainers else ())
    click.echo(f"Ten times the data takes {whole / tenth:.1f} times as long.")


if __name__ == "__main__":
    main()
