"""`latsum score`, and the options that `latsum compare` shares with it."""

import json
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click
from click.core import ParameterSource

INPUT = click.Path(exists=True, dir_okay=False, path_type=Path)
_OPTIONS = [
    click.option("--summary-column", default="summary", show_default=True, metavar="NAME"),
    click.option(
        "--reference-column",
        "reference_columns",
        multiple=True,
        default=["reference"],
        show_default=True,
        metavar="NAME",
        help="Repeat it for several references. A list in a cell is several references too.",
    ),
    click.option(
        "--id-column", metavar="NAME", help="[default: id if it is there, else row numbers]"
    ),
    click.option(
        "--references",
        "reference_files",
        type=INPUT,
        multiple=True,
        help="Text with a reference a line, for files with a summary a line. It may repeat.",
    ),
    click.option("--encoding", default="utf-8", show_default=True, metavar="NAME"),
    click.option(
        "--language",
        metavar="CODE",
        help="en gives the official ROUGE. Any other, such as de, gives Unicode ROUGE with "
        "Snowball stems.  [default: found from the text]",
    ),
    click.option(
        "--literal",
        is_flag=True,
        help="Read the text as ROUGE-1.5.5.pl does, to match a paper that ran it on such files.",
    ),
    click.option(
        "--sentence-separator",
        metavar="TEXT",
        help="Your own mark for a sentence break. Common ones, such as <q>, need no option.",
    ),
    click.option(
        "--split-sentences", is_flag=True, help="Also split texts that have line breaks already."
    ),
    click.option(
        "--format",
        "output_format",
        type=click.Choice(["text", "json"]),
        default="text",
        show_default=True,
    ),
]


@dataclass(frozen=True)
class Reading:
    """How to read a file of summaries."""

    summary_column: str
    reference_columns: tuple[str, ...]
    id_column: str | None
    reference_files: tuple[Path, ...]
    encoding: str
    language: str | None
    literal: bool
    sentence_separator: str | None
    split_sentences: bool

    def __post_init__(self) -> None:
        if self.sentence_separator == "":
            raise click.UsageError("--sentence-separator needs some text, such as '|||'.")
        if self.reference_files and any_given("summary_column", "reference_columns", "id_column"):
            raise click.UsageError(
                "--references reads text files, which have no columns. Drop the column options."
            )


def reading_options(command: Callable[..., Any]) -> Callable[..., Any]:
    for option in reversed(_OPTIONS):
        command = option(command)
    return command


def any_given(*names: str) -> bool:
    context = click.get_current_context()
    return any(context.get_parameter_source(name) is not ParameterSource.DEFAULT for name in names)


if TYPE_CHECKING:
    from latsum.rouge.engines import Engine

# Importing latsum.rouge.engines for its names would slow `latsum --help`.
ENGINE_NAMES = ("fast", "perl", "rouge-score")


@click.command()
@click.argument("file", type=INPUT)
@reading_options
@click.option(
    "--engine",
    type=click.Choice(ENGINE_NAMES),
    default="fast",
    show_default=True,
    help="fast and perl give ROUGE-1.5.5's numbers; rouge-score gives that package's.",
)
@click.option("--su4", is_flag=True, help="Also give ROUGE-SU4, as the script's `-2 4 -u` does.")
@click.option(
    "-l",
    "--limit-words",
    type=click.IntRange(1),
    metavar="N",
    help="ROUGE reads only the first N words of each summary and reference.",
)
@click.option("-b", "--limit-bytes", type=click.IntRange(1), metavar="N", help="Or N bytes.")
@click.option(
    "--metric",
    "metrics",
    multiple=True,
    metavar="NAME[:MODEL]",
    help="Also give bertscore, entailment or repetition. It may repeat.",
)
@click.option(
    "--document-column",
    metavar="NAME",
    help="What was summarized, for entailment.  [default: document or article, if it is there]",
)
@click.option(
    "--documents",
    "document_file",
    type=INPUT,
    help="Text with a document a line, for entailment with --references.",
)
@click.option(
    "--per-document",
    type=click.Path(dir_okay=False, path_type=Path),
    help="Also write each row's scores to this .parquet, .csv or .jsonl file.",
)
def score(
    file: Path,
    engine: "Engine",
    su4: bool,
    limit_words: int | None,
    limit_bytes: int | None,
    metrics: tuple[str, ...],
    document_column: str | None,
    document_file: Path | None,
    output_format: str,
    per_document: Path | None,
    **options: Any,
) -> None:
    """Score summaries with ROUGE-1, ROUGE-2 and ROUGE-L, and other measures on request.

    FILE is a CSV, TSV, Excel, JSON or Parquet table, or, with --references, text with a summary
    a line. A newline or a mark such as <q> is a sentence break, and a text with none is split.
    """
    from latsum.cli import scoring
    from latsum.cli.output import tables
    from latsum.measures.catalogue import choose
    from latsum.rouge.variants import Variant

    reading, choices = Reading(**options), choose(metrics)
    variant = Variant(su4, limit_words, limit_bytes)
    for choice in choices:
        choice.check_installed()
    reads_documents = any(choice.entry.reads_documents for choice in choices)
    if (document_column or document_file) and not reads_documents:
        raise click.UsageError("Only --metric entailment reads the documents.")
    if document_column if reading.reference_files else document_file:
        raise click.UsageError(
            "A table takes --document-column, and a text file with --references takes --documents."
        )
    if per_document:
        inputs = [file, *reading.reference_files, *filter(None, [document_file])]
        tables.check_table_destination(per_document, "--per-document", inputs=inputs)
    ids, summaries, references = scoring.read_summaries(file, reading)
    documents = None
    if reads_documents:
        documents = scoring.read_documents(file, ids, reading, document_column, document_file)
    [rows] = scoring.prepare_rows(ids, [summaries], references, reading, variant)

    from latsum.rouge import engines
    from latsum.rouge.scores import as_columns

    scores = engines.score_rows(rows, engine, variant)
    report = scores.report(rows.steps)
    measured = {}
    if choices:
        from latsum.measures.scoring import measure_rows

        measured = measure_rows(choices, rows, documents, literal=reading.literal)
        report["measures"] = {name: each.report() for name, each in measured.items()}
    if per_document:
        columns = as_columns(rows.for_every_row(scores.per_document))
        for each in measured.values():
            columns |= each.columns
        scoring.write_per_document(per_document, ids, columns)
    if left_out := [id_ for id_, kept in zip(ids, rows.kept, strict=True) if not kept]:
        report["left_out"] = left_out
    if output_format == "json":
        click.echo(json.dumps(report, indent=2))
    else:
        click.echo(scoring.format_report(report, documents=len(rows.ids)))
