"""`latsum score`: ROUGE for a table of summaries, or for parallel text files."""

import json
from pathlib import Path
from typing import TYPE_CHECKING

import click
from click.core import ParameterSource

if TYPE_CHECKING:
    from latsum.rouge.engines import Engine

# Importing latsum.rouge.engines for its names would slow `latsum --help`.
ENGINE_NAMES = ("fast", "perl", "rouge-score")

_INPUT = click.Path(exists=True, dir_okay=False, path_type=Path)


@click.command()
@click.argument("file", type=_INPUT)
@click.option("--summary-column", default="summary", show_default=True, metavar="NAME")
@click.option(
    "--reference-column",
    "reference_columns",
    multiple=True,
    default=["reference"],
    show_default=True,
    metavar="NAME",
    help="Repeat it for several references. A list in a cell is several references too.",
)
@click.option("--id-column", metavar="NAME", help="[default: id if it is there, else row numbers]")
@click.option(
    "--references",
    "reference_files",
    type=_INPUT,
    multiple=True,
    help="Text with a reference a line, for a FILE with a summary a line. Repeat it for several.",
)
@click.option("--encoding", default="utf-8", show_default=True, metavar="NAME")
@click.option(
    "--language",
    default="en",
    show_default=True,
    metavar="CODE",
    help="Any other, such as de, gives Unicode ROUGE with Snowball stems, which is not official.",
)
@click.option("--sentence-separator", help="Text that marks a sentence break, such as '<q>'.")
@click.option("--split-sentences", is_flag=True, help="Find the sentence breaks within lines.")
@click.option(
    "--engine",
    type=click.Choice(ENGINE_NAMES),
    default="fast",
    show_default=True,
    help="fast and perl give ROUGE-1.5.5's numbers; rouge-score gives that package's.",
)
@click.option(
    "--format",
    "output_format",
    type=click.Choice(["text", "json"]),
    default="text",
    show_default=True,
)
@click.option(
    "--per-document",
    type=click.Path(dir_okay=False, path_type=Path),
    help="Also write each row's scores to this .parquet, .csv or .jsonl file.",
)
def score(
    file: Path,
    summary_column: str,
    reference_columns: tuple[str, ...],
    id_column: str | None,
    reference_files: tuple[Path, ...],
    encoding: str,
    language: str,
    sentence_separator: str | None,
    split_sentences: bool,
    engine: "Engine",
    output_format: str,
    per_document: Path | None,
) -> None:
    """Score summaries with ROUGE-1, ROUGE-2 and ROUGE-L.

    FILE is a CSV, TSV, Excel, JSON or Parquet table, or, with --references, text with a summary
    a line. Text is taken as it is, and a newline in a cell is a sentence break.
    """
    from latsum.cli import score_input, score_output, table_output
    from latsum.text.languages import check_language, check_scripts

    check_language(language)
    if sentence_separator == "":
        raise click.UsageError("--sentence-separator needs some text, such as '<q>'.")
    if per_document:
        table_output.check_table_destination(
            per_document, "--per-document", inputs=[file, *reference_files]
        )
    if reference_files:
        _refuse_column_options()
        rows = score_input.read_parallel_files(file, reference_files, encoding)
    else:
        rows = score_input.read_table(file, summary_column, reference_columns, id_column, encoding)
    ids, summaries, references = score_input.gather(
        rows, file, separator=sentence_separator, split=split_sentences, language=language
    )

    texts = [[summary, *group] for summary, group in zip(summaries, references, strict=True)]
    check_scripts(ids, texts, language, setting="--language")

    from latsum.rouge import diagnostics, engines

    hint = "Add --split-sentences, or --sentence-separator if a mark such as <q> parts them."
    diagnostics.warn_about_text(ids, summaries, references, split_hint=hint, language=language)
    scores = engines.score(summaries, references, engine, language)
    if per_document:
        score_output.write_per_document(per_document, ids, scores.columns())
    if output_format == "json":
        click.echo(json.dumps(scores.report(), indent=2))
    else:
        click.echo(score_output.format_report(scores.report(), documents=len(ids)))


def _refuse_column_options() -> None:
    context = click.get_current_context()
    for name in ("summary_column", "reference_columns", "id_column"):
        if context.get_parameter_source(name) is not ParameterSource.DEFAULT:
            raise click.UsageError(
                "--references reads text files, which have no columns. Drop the column options."
            )
