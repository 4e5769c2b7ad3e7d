"""`latsum show`: one document of a run, as the report presents it."""

import shutil
import textwrap
from collections.abc import Iterator
from typing import TYPE_CHECKING

import click

from latsum.cli.project import stale_option
from latsum.errors import LatsumError
from latsum.messages import printable

if TYPE_CHECKING:
    from latsum.pipeline.report.documents import Document

_SHADES = (231, 230, 223, 222, 215, 208)  # of 256 colours: from white to orange
_CELL = 5


@click.command()
@click.argument("document_id", metavar="ID")
@click.option(
    "--split",
    type=click.Choice(["train", "validation", "test"]),
    help="Where to look. Default: test, then validation, then train.",
)
@stale_option
def show(document_id: str, split: str | None, stale: bool) -> None:
    """Print a document with its reference, each system's picks, and the reward's heat map."""
    from latsum.pipeline.exploring import open_run
    from latsum.pipeline.report.documents import documents

    for name in [split] if split else ["test", "validation", "train"]:
        run = open_run(name, stale=stale)
        ids = run.column("tokenize", "id").to_pylist()
        if document_id in ids:
            (document,) = documents(run, [ids.index(document_id)])
            click.echo("\n".join(_lines(document, name, shutil.get_terminal_size().columns)))
            return
    raise LatsumError(
        f"No {f'{split} ' if split else ''}document has the id {document_id!r}. An id looks like "
        f"{ids[0]!r}, and data/download/skipped.parquet lists the rows that were left out."
    )


def _lines(document: "Document", split: str, width: int) -> Iterator[str]:
    def wrapped(text: str, start: str, indent: int) -> str:
        lines = textwrap.wrap(printable(" ".join(text.split())), max(width - indent, 30))
        return start + f"\n{' ' * indent}".join(lines)

    yield click.style(f"{printable(document.id)} ({split})", bold=True)
    yield click.style("\nReference", bold=True)
    for number, highlight in enumerate(document.highlights):
        yield wrapped(highlight, f"  H{number:<3}", 6)

    if document.summaries:
        yield click.style("\nSummaries, with ROUGE-1 / 2 / L F1", bold=True)
    for system, summary in document.summaries.items():
        figures = f"  {system:<{max(map(len, document.summaries))}}  "
        figures += " / ".join(f"{f:4.1f}" for f in summary.f)
        if summary.is_extract:
            yield f"{figures}  sentences {', '.join(map(str, summary.picks))}"
        else:
            yield figures
            yield wrapped(summary.text or "(empty)", " " * 6, 6)

    yield click.style("\nArticle", bold=True)
    yield wrapped(f"A cell is a sentence against a highlight: {document.heat_measure}.", "", 0)
    columns, hottest = len(document.sentences[0].heat), document.hottest
    yield "".join(f"H{number}".rjust(_CELL) for number in range(columns))
    indent = _CELL * columns + 7
    for sentence in document.sentences:
        cells = "".join(
            click.style(f"{value:{_CELL}.1f}", fg=16, bg=_SHADES[round(5 * value / hottest)])
            for value in sentence.heat
        )
        yield wrapped(sentence.text, f"{cells}{sentence.number:5}  ", indent)
        if sentence.pickers:
            marks = wrapped(f"[[{', '.join(sentence.pickers)}]]", " " * indent, indent)
            yield click.style(marks, fg="green")
