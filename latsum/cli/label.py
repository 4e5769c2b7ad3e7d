"""`latsum label`: oracle labels for a table of documents and summaries."""

from pathlib import Path
from typing import TYPE_CHECKING

import click

if TYPE_CHECKING:
    from latsum.rouge.oracle.search import Method

abbreviation_option = click.option(
    "--abbreviation",
    "abbreviations",
    multiple=True,
    metavar="WORD",
    help="One of your own, such as Bhd., after which a sentence goes on. May repeat.",
)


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
@abbreviation_option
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
    abbreviations: tuple[str, ...],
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
    from latsum.text.abbreviations import check_abbreviations

    if language is not None:
        check_language(language)
    check_abbreviations(abbreviations)
    if output:
        tables.check_table_destination(output, "--output", inputs=[file])
    table = labelling.Examples(file, document_column, summary_columns, id_column, encoding)
    found = labelling.inspect(table, language)
    rows = labelling.label_rows(
        table,
        method,
        max_sentences,
        found,
        sentence_per_line,
        abbreviations,
        is_named=language is not None,
    )
    tables.write_rows(output, rows, labelling.parquet_schema)
