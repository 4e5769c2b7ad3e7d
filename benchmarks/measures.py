"""Every measure for several systems, on the same seeded draw of CNN/DailyMail's test documents.

python -m benchmarks.measures DATA PROJECT OUT [SYSTEM]...

DATA is the folder of docs/speed.md, and PROJECT has predicted that test split with the first three
systems. OUT keeps each part as it is finished, so a stopped run goes on. It ends with a file of
per-document scores for each system, for `latsum compare`.
"""

import time
from hashlib import md5
from pathlib import Path
from uuid import uuid4

import click
import pandas as pd
import torch

import latsum
from latsum.measures.catalogue import HEADINGS, choose
from latsum.measures.measure import Measure, Texts, mean_with_interval
from latsum.models.nn.devices import prepare_device
from latsum.models.shipped import SHIPPED
from latsum.text.tokenize import tokenize_document, tokenize_reference
from latsum.whole_files import writing_whole

SYSTEMS = ("lead3", "extract", "latent", "news", "general", "pointer_coverage")
METRICS = ("repetition", "entailment:cross-encoder/nli-MiniLM2-L6-H768", "bertscore:roberta-base")
COLUMNS = {"rouge1_f": "ROUGE-1", "rouge2_f": "ROUGE-2", "rougeL_f": "ROUGE-L", **HEADINGS}
PART = 100


def drawn(data: Path, count: int) -> pd.DataFrame:
    rows = pd.read_parquet(data / "test.parquet").sample(count, random_state=0).set_index("id")
    sentences = [[s.tokens for s in tokenize_document(a, tokenized=True)] for a in rows.article]
    references = ["\n".join(tokenize_reference(h, tokenized=True)) for h in rows.highlights]
    return rows.assign(sentences=sentences, reference=references)


def summaries_of(system: str, rows: pd.DataFrame, data: Path, project: Path) -> list[str]:
    if system in SHIPPED:
        return list(map(str, latsum.Summarizer.load(system).batch(list(rows.article))))
    file = project / "data" / "predict" / system / "seed-1" / "test.parquet"
    if system == "pointer_coverage":
        file = data / "pointer-coverage-outputs.parquet"
    return pd.read_parquet(file).set_index("id").summary[rows.index].tolist()


def in_bfloat16(measure: Measure) -> None:
    """The network alone, which makes it three times as fast on a CPU with AVX-512 BF16."""

    def widen(_module: object, _inputs: object, output: dict[str, torch.Tensor]) -> None:
        name = next(iter(output))
        output[name] = output[name].float()

    if network := getattr(measure, "network", None):
        network.to(torch.bfloat16).register_forward_hook(widen)


def measured(measure: Measure, rows: pd.DataFrame, folder: Path) -> pd.DataFrame:
    """A score for each id and summary. Those that `folder` holds are not worked out again."""
    folder.mkdir(parents=True, exist_ok=True)
    parts = list(map(pd.read_parquet, folder.glob("*.parquet")))
    done = {key for part in parts for key in part.index}
    due = rows[~rows.index.duplicated() & ~rows.index.isin(done)].sort_index()
    for start in range(0, len(due), PART):
        part, started = due[start : start + PART], time.process_time()
        ids, summaries = zip(*part.index, strict=True)
        references, documents = [[r] for r in part.reference], list(map("\n".join, part.sentences))
        scores = measure.score(Texts(ids, summaries, references, documents))
        parts.append(pd.DataFrame(scores, part.index))
        with writing_whole(folder / f"{uuid4().hex}.parquet") as file:
            parts[-1].to_parquet(file)
        seconds = time.process_time() - started
        click.echo(f"{start + len(part)} of {len(due)}: {seconds:.1f} CPU-seconds", err=True)
    return pd.concat(parts)


@click.command(help=__doc__)
@click.argument("data", type=click.Path(exists=True, path_type=Path))
@click.argument("project", type=click.Path(path_type=Path))
@click.argument("out", type=click.Path(path_type=Path))
@click.argument("systems", nargs=-1, type=click.Choice(SYSTEMS))
@click.option("--documents", default=500, show_default=True)
@click.option("--metric", "metrics", multiple=True, default=METRICS, show_default=True)
@click.option("--bfloat16", is_flag=True, help=in_bfloat16.__doc__)
def main(
    data: Path,
    project: Path,
    out: Path,
    systems: tuple[str, ...],
    documents: int,
    metrics: tuple[str, ...],
    bfloat16: bool,
) -> None:
    prepare_device("cpu", threads=1)
    rows = drawn(data, documents)
    texts = {
        system: rows.assign(summary=summaries_of(system, rows, data, project))
        for system in systems or SYSTEMS
    }
    every = pd.concat(texts.values()).set_index("summary", append=True)
    tables = {
        system: pd.DataFrame(
            latsum.score_batch(own.summary, own.reference, language="en"), own.index
        ).assign(summary=own.summary, tokens=own.summary.str.split().str.len())
        for system, own in texts.items()
    }
    for choice in choose(metrics):
        measure = choice.load("en", "cpu")
        if bfloat16:
            in_bfloat16(measure)
        click.echo(measure.signature)
        key = md5(f"{measure.signature} {bfloat16}".encode()).hexdigest()[:8]
        scores = measured(measure, every, out / f"{choice.name}-{key}")
        tables = {system: own.join(scores, on=["id", "summary"]) for system, own in tables.items()}

    shown = {
        name: heading for name, heading in COLUMNS.items() if name in next(iter(tables.values()))
    }
    click.echo(f"\n| System | Tokens | {' | '.join(shown.values())} |")
    for system, table in tables.items():
        table.reset_index().to_parquet(out / f"{system}.parquet")
        means = (mean_with_interval(table[name].to_numpy()) for name in shown)
        cells = ("{mean:.2f} ({low:.2f}–{high:.2f})".format(**mean) for mean in means)
        click.echo(f"| {system} | {table.tokens.mean():.1f} | {' | '.join(cells)} |")


if __name__ == "__main__":
    main()
