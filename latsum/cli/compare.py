"""`latsum compare`: is one set of summaries better than another?"""

import json
from dataclasses import fields
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from latsum.cli.project import split_option, stale_option
from latsum.cli.score import Reading, any_given, reading_options
from latsum.errors import LatsumError
from latsum.messages import printable

if TYPE_CHECKING:
    from latsum.cli.comparing.pairing import Paired

_FOR_ANY_TABLE = ("id_column", "encoding")


@click.command()
@click.argument("first", metavar="A")
@click.argument("second", metavar="B")
@click.option(
    "--column",
    "columns",
    multiple=True,
    metavar="NAME[=NAME]",
    help="A column of scores, or A's and then B's. It may repeat.  [default: all that both have]",
)
@click.option("--shared", is_flag=True, help="Leave out the rows that only one file has.")
@reading_options
@split_option
@click.option(
    "--rev",
    "revs",
    metavar="REV",
    multiple=True,
    help="Read the systems at a commit, tag or experiment. Give it twice for A's and then B's.",
)
@stale_option
def compare(
    first: str,
    second: str,
    columns: tuple[str, ...],
    shared: bool,
    output_format: str,
    split: str | None,
    revs: tuple[str, ...],
    stale: bool,
    **options: Any,
) -> None:
    """Test the gain of A over B in each measure, document by document.

    A and B are two tables of per-document scores, or two files of summaries as `latsum score` reads
    them, of which one may lack the references. Rows are paired by id. In a project, they may be two
    systems, such as `latent extract`, or `latent@2` for one seed. `latent latent --rev v1` tests
    the workspace's against v1's.
    """
    from latsum.cli.comparing.gains import format_gains, gains_of

    is_project = Path("params.yaml").exists()
    if Path(first).is_file() or Path(second).is_file() or not is_project:
        if split or revs:
            raise click.UsageError("--split and --rev are for a project's systems, not for files.")
        paired = _of_files([Path(first), Path(second)], Reading(**options), columns, shared)
        other = "score" if paired.signature else ""
    elif any_given("columns", "shared", *(field.name for field in fields(Reading))):
        raise click.UsageError(f"There is no file {first} or {second} for those options to read.")
    else:
        places = _revisions(revs, is_one_system=first == second)
        paired, other = _of_systems([first, second], places, split, stale), "results"
        if revs:
            first, second = map("{} in {}".format, (first, second), places)

    report = gains_of(paired)
    if output_format == "json":
        documents = max(row["documents"] for row in report.values())
        about = {"documents": documents, "signature": paired.signature, "notes": paired.notes}
        rows = {f"{name}_column" if name in about else name: row for name, row in report.items()}
        click.echo(json.dumps(rows | {key: v for key, v in about.items() if v}, indent=2))
        return
    lines = [f"A: {first}", f"B: {second}", "", format_gains(report, by_rouge_names=bool(other))]
    if other:
        lines.append(
            f"A and B are plain means, where `latsum {other}` gives ROUGE a bootstrap mean."
        )
    if paired.signature:
        lines.append(f"Signature: {paired.signature}")
    click.echo(printable("\n".join([*lines, *paired.notes])))


def _of_files(
    files: list[Path], reading: Reading, columns: tuple[str, ...], may_differ: bool
) -> "Paired":
    from latsum.cli.comparing.score_table import open_table, read_score_table
    from latsum.cli.comparing.scores import paired_tables
    from latsum.cli.comparing.summaries import paired_summaries
    from latsum.corpus.formats.rows import absent_columns
    from latsum.corpus.formats.tables import is_table

    for file in files:
        if not file.is_file():
            raise LatsumError(
                f"There is no file {file}. Give two files or, in a project, two of its systems."
            )
    for_text = [field.name for field in fields(Reading) if field.name not in _FOR_ANY_TABLE]
    if columns and any_given(*for_text):
        raise click.UsageError("--column reads scores. Drop the options that read summaries.")
    if not columns and (any_given(*for_text) or not all(map(is_table, files))):
        return paired_summaries(files, reading, may_differ=may_differ)

    opened = [open_table(file, reading.id_column or "id", reading.encoding) for file in files]
    texts = [reading.summary_column, *reading.reference_columns]
    lacks = [absent_columns(table.columns, texts) for table in opened]
    if not columns and not all(lacks) and not any(texts[0] in each for each in lacks):
        return paired_summaries(files, reading, may_differ=may_differ)
    tables = list(map(read_score_table, files, opened))
    if not columns and not any(table.score_columns for table in tables):
        return paired_summaries(files, reading, may_differ=may_differ)  # which names what they lack
    paired = paired_tables(tables, reading.id_column, columns, may_differ=may_differ)
    if not columns and not any(texts[0] in each for each in lacks):
        paired.notes.append("The summaries are not scored here. For that, see --reference-column.")
    return paired


def _of_systems(names: list[str], places: list[str], split: str | None, stale: bool) -> "Paired":
    from latsum.cli.comparing.pairing import Paired
    from latsum.pipeline.exploring.scores import paired_scores

    return Paired(*paired_scores(names, places, split, stale=stale))


def _revisions(given: tuple[str, ...], *, is_one_system: bool) -> list[str]:
    if len(given) > 2:
        raise click.UsageError("Give --rev once, or once for each system.")
    if len(given) == 1:
        return ["workspace" if is_one_system else given[0], given[0]]
    return list(given) or ["workspace"] * 2
