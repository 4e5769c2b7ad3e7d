"""`latsum score`: ROUGE for a table of summaries, or for parallel text files."""

import json
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from latsum.cli.score_options import INPUT, Reading, reading_options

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
@click.option(
    "--per-document",
    type=click.Path(dir_okay=False, path_type=Path),
    help="Also write each row's scores to this .parquet, .csv or .jsonl file.",
)
def score(
    file: Path, engine: "Engine", output_format: str, per_document: Path | None, **options: Any
) -> None:
    """Score summaries with ROUGE-1, ROUGE-2 and ROUGE-L.

    FILE is a CSV, TSV, Excel, JSON or Parquet table, or, with --references, text with a summary
    a line. Text is taken as it is, and a newline in a cell is a sentence break.
    """
    from latsum.cli import score_input, score_output, table_output

    reading = Reading(**options)
    if per_document:
        table_output.check_table_destination(
            per_document, "--per-document", inputs=[file, *reading.reference_files]
        )
    ids, summaries, references = score_input.read_summaries(file, reading)
    score_input.check_texts(ids, summaries, references, reading.language)

    from latsum.rouge import engines

    scores = engines.score(summaries, references, engine, reading.language)
    if per_document:
        score_output.write_per_document(per_document, ids, scores.columns())
    if output_format == "json":
        click.echo(json.dumps(scores.report(), indent=2))
    else:
        click.echo(score_output.format_report(scores.report(), documents=len(ids)))
