"""`latsum show`: one document of a run, or a system's worst and best ones."""

import shutil
import textwrap
from collections.abc import Iterator, Mapping
from typing import TYPE_CHECKING, Any

import click

from latsum.cli.project import stale_option
from latsum.errors import LatsumError
from latsum.messages import printable

if TYPE_CHECKING:
    from latsum.pipeline.report.documents import Document
    from latsum.pipeline.report.run import Row, Run
    from latsum.rouge.scores import Floats

_SHADES = (231, 230, 223, 222, 215, 208)  # of 256 colours: from white to orange
_CELL = 5


@click.command()
@click.argument("document_id", metavar="[ID]", required=False)
@click.option("--worst", metavar="N", type=click.IntRange(min=1), help="A system's biggest losses.")
@click.option("--best", metavar="N", type=click.IntRange(min=1), help="Its biggest wins.")
@click.option("--system", metavar="NAME", help="Such as latent@2. Default: the run's best system.")
@click.option("--against", metavar="NAME", help="The baseline. Default: lead, or else lead3.")
@click.option(
    "--split",
    type=click.Choice(["train", "validation", "test"]),
    help="Default: for an ID, test, then validation, then train; otherwise report.split.",
)
@stale_option
def show(document_id: str | None, split: str | None, stale: bool, **extremes: Any) -> None:
    """Print a document with its reference, each system's picks, and the reward's heat map.

    With --worst or --best, list the documents on which a system does worst or best against a
    baseline, with both summaries.
    """
    if (document_id is None) == (not extremes["worst"] and not extremes["best"]):
        raise click.UsageError("Give either an ID, or --worst N or --best N.")
    if document_id is None:
        _show_extremes(**extremes, split=split, stale=stale)
    elif any(extremes.values()):
        raise click.UsageError("--system and --against go with --worst or --best.")
    else:
        _show_document(document_id, split, stale)


def _show_document(document_id: str, split: str | None, stale: bool) -> None:
    from latsum.pipeline.exploring.scores import open_run
    from latsum.pipeline.report.documents import documents

    for name in [split] if split else ["test", "validation", "train"]:
        run = open_run(name, stale=stale)
        ids = run.column("tokenize", "id").to_pylist()
        if document_id in ids:
            (document,) = documents(run, [ids.index(document_id)])
            click.echo("\n".join(_lines(document, name)))
            return
    raise LatsumError(
        f"No {f'{split} ' if split else ''}document has the id {document_id!r}. An id looks like "
        f"{ids[0]!r}, and data/skipped.parquet lists the rows that were left out."
    )


def _show_extremes(
    worst: int | None,
    best: int | None,
    system: str | None,
    against: str | None,
    split: str | None,
    stale: bool,
) -> None:
    from latsum.pipeline.exploring.scores import open_results, open_run
    from latsum.pipeline.params import load_params
    from latsum.pipeline.report.best import read_best
    from latsum.pipeline.report.documents import largest, mean_gains, rival_of

    if split == "train":
        raise click.UsageError("Systems are scored on validation and test, not on train.")
    run = open_run(split or load_params()["report"].split, stale=stale)
    if system is None:
        open_results(stale=stale)  # which refuses a report that is stale or missing
        if not (system := read_best()["system"]):
            raise LatsumError("The run names no best system. Name one with --system.")
    run = run.shared_by(system, *filter(None, [against]))
    own = run.row(system)
    if not (against := against or rival_of(run, system.partition("@")[0])):
        raise LatsumError(f"{system} has no baseline. Set runs.lead: [1], or use --against.")
    rows = {system: own, against: run.row(against)}
    if len(rows) == 1:
        raise click.UsageError("--system and --against name the same system.")

    gains = mean_gains(*rows.values())
    for word, count, signed in (("worst", worst, -gains), ("best", best, gains)):
        if count:
            heading = (
                f"The {word} {min(count, len(gains)):,} of {len(gains):,} {run.split} documents "
                f"{'that both cover, ' if run.ids else ''}"
                f"for {system} against {against}, by the mean F1 of ROUGE-1 / 2 / L"
            )
            click.echo(click.style(printable(heading), bold=True))
            click.echo("\n".join(_side_by_side(run, largest(signed, count), gains, rows)) + "\n")
    click.echo("`latsum show ID` prints a whole document.", err=True)


def _wrapped(text: str, start: str, indent: int) -> str:
    width = max(shutil.get_terminal_size().columns - indent, 30)
    return start + f"\n{' ' * indent}".join(textwrap.wrap(printable(" ".join(text.split())), width))


def _side_by_side(
    run: "Run", numbers: list[int], gains: "Floats", rows: Mapping[str, "Row"]
) -> Iterator[str]:
    ids, references = (run.column("tokenize", name) for name in ("id", "references"))
    for number in numbers:
        yield click.style(f"\n{gains[number]:+z.1f}  {printable(ids[number].as_py())}", bold=True)
        for reference in references[number].as_py():
            yield _wrapped(reference, "  Reference\n      ", 6)
        for name, row in rows.items():
            figures = " / ".join(f"{f:.1f}" for f in row.f_by_seed[0, number])
            picks = ", ".join(map(str, row.picks[number]))
            yield f"  {printable(name)}  {figures}" + (f"  sentences {picks}" if picks else "")
            yield _wrapped(row.summaries[number] or "(empty)", " " * 6, 6)


def _lines(document: "Document", split: str) -> Iterator[str]:
    yield click.style(f"{printable(document.id)} ({split})", bold=True)
    yield click.style("\nReference", bold=True)
    for number, highlight in enumerate(document.highlights):
        yield _wrapped(highlight, f"  H{number:<3}", 6)

    if document.summaries:
        yield click.style("\nSummaries, with ROUGE-1 / 2 / L F1", bold=True)
    for system, summary in document.summaries.items():
        figures = f"  {system:<{max(map(len, document.summaries))}}  "
        figures += " / ".join(f"{f:4.1f}" for f in summary.f)
        if summary.is_extract:
            yield f"{figures}  sentences {', '.join(map(str, summary.picks))}"
        else:
            yield figures
            yield _wrapped(summary.text or "(empty)", " " * 6, 6)

    yield click.style("\nArticle", bold=True)
    yield _wrapped(f"A cell is a sentence against a highlight: {document.heat_measure}.", "", 0)
    columns, hottest = len(document.sentences[0].heat), document.hottest
    yield "".join(f"H{number}".rjust(_CELL) for number in range(columns))
    indent = _CELL * columns + 7
    for sentence in document.sentences:
        cells = "".join(
            click.style(f"{value:{_CELL}.1f}", fg=16, bg=_SHADES[round(5 * value / hottest)])
            for value in sentence.heat
        )
        yield _wrapped(sentence.text, f"{cells}{sentence.number:5}  ", indent)
        if sentence.pickers:
            marks = _wrapped(f"[[{', '.join(sentence.pickers)}]]", " " * indent, indent)
            yield click.style(marks, fg="green")
