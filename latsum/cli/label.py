"""`latsum label`: oracle labels for a table of documents and summaries."""

from pathlib import Path
from typing import TYPE_CHECKING

import click

if TYPE_CHECKING:
    from latsum.rouge.oracle.search import Method


@click.command()
@click.argument("file", type=click.Path(exists=True, dir_okay=False, path_type=Path))
@click.option(
    "--document-column",
    default="document",
    show_default=True,
    metavar="NAME",
    help="A cell holds text, or a list of sentences.",
)
@click.option(
    "--summary-column",
    "summary_columns",
    multiple=True,
    default=["summary"],
    show_default=True,
    metavar="NAME",
    help="Repeat it for several references. A list in a cell is several references too.",
)
@click.option("--id-column", metavar="NAME", help="[default: id if it is there, else row numbers]")
@click.option(
    "--method",
    type=click.Choice(["greedy", "beam", "exact"]),
    default="greedy",
    show_default=True,
    help="Each is slower than the one before, and at least as good. exact is for short summaries.",
)
@click.option(
    "--max-sentences", type=click.IntRange(min=1), metavar="N", help="[default: no limit]"
)
@click.option("--language", metavar="CODE", help="[default: found from the text]")
@click.option("--sentence-per-line", is_flag=True, help="Take each line as one sentence.")
@click.option("--encoding", default="utf-8", show_default=True, metavar="NAME")
@click.option(
    "--output",
    type=click.Path(dir_okay=False, path_type=Path),
    help="A .parquet, .csv or .jsonl file.  [default: JSON Lines on standard output]",
)
def label(
    file: Path,
    document_column: str,
    summary_columns: tuple[str, ...],
    id_column: str | None,
    method: "Method",
    max_sentences: int | None,
    language: str | None,
    sentence_per_line: bool,
    encoding: str,
    output: Path | None,
) -> None:
    """Label the sentences that best match each document's summary.

    FILE is a CSV, TSV, Excel, JSON or Parquet table. The labelled sentences, in document order,
    have the highest mean of ROUGE-1 and ROUGE-2 F1 that the method finds.
    """
    from latsum.cli import labelling
    from latsum.cli.output import tables
    from latsum.languages import check_language

    if language is not None:
        check_language(language)
    if output:
        tables.check_table_destination(output, "--output", inputs=[file])
    table = labelling.Examples(file, document_column, summary_columns, id_column, encoding)
    found = labelling.inspect(table, language)
    rows = labelling.label_rows(
        table, method, max_sentences, found, sentence_per_line, is_named=language is not None
    )
    tables.write_rows(output, rows, labelling.parquet_schema)
