"""Commands that make, check and run a pipeline project."""

import shlex
from pathlib import Path
from typing import Any

import click

from latsum.cli.label import abbreviation_option
from latsum.messages import printable

SCORED_SPLITS = click.Choice(["validation", "test"])
split_option = click.option("--split", type=SCORED_SPLITS, help="Default: report.split.")
stale_option = click.option(
    "--stale", is_flag=True, help="Read a project's results even if `dvc repro` might change them."
)


@click.command()
@click.argument("folder", metavar="DIR", type=click.Path(file_okay=False, path_type=Path))
@click.option(
    "--data",
    metavar="PATH",
    type=click.Path(exists=True, path_type=Path),
    help="Your documents and summaries: a file, or a folder of them.",
)
@click.option("--document-column", metavar="C", help="The column of documents.")
@click.option(
    "--file-column",
    metavar="C",
    help="In its place, a column that names PDF, DOCX, HTML or text files.",
)
@click.option(
    "--summary-column",
    "summary_columns",
    metavar="C",
    multiple=True,
    help="The column of summaries. Repeat it for several references.",
)
@click.option("--id-column", metavar="C", help="Default: `id`, if it is there. '' for none.")
@click.option(
    "--split-column",
    metavar="C",
    help="Says train, validation or test. Default: `split`, if it does. '' for none.",
)
@click.option("--language", metavar="CODE", help="Such as de. Default: found from the text.")
@click.option(
    "--sentence-per-line/--no-sentence-per-line",
    default=None,
    help="Whether each line of a document is a sentence. Default: found from the text.",
)
@abbreviation_option
@click.option("--encoding", metavar="NAME", help="Of text files, such as cp1252. Default: utf-8.")
@click.option("--preset", metavar="NAME", help="Start from cpu, paper, table-cpu or table.")
def init(folder: Path, data: Path | None, preset: str | None, **about_data: Any) -> None:
    """Create a project in DIR, with settings that suit your data.

    The data may be CSV, TSV, Excel, JSON, JSON Lines, Parquet, .story files, or .source and
    .target files. DVC keeps a copy, which follows your edits. With no --data, the project runs
    on a small sample.
    """
    given = {name: value for name, value in about_data.items() if value not in (None, ())}
    if given and data is None:
        option = next(iter(given)).removesuffix("s").replace("_", "-")
        raise click.UsageError(f"--{option} describes your data, so it needs --data.")

    from latsum.pipeline.project.data_options import DataOptions
    from latsum.pipeline.project.init import create_project

    create_project(folder, preset, DataOptions(data, **given) if data else None)
    click.echo(f"Made the project. Next: cd {shlex.quote(str(folder))} && dvc repro", err=True)


@click.command()
@click.argument("name")
def preset(name: str) -> None:
    """Write a preset into params.yaml.

    NAME is `paper`, the paper's settings on the full CNN/DailyMail corpus, or `cpu`, a size for
    about 50,000 articles on two cores. `table` and `table-cpu` add to those two every system
    that the paper compares with.
    """
    from latsum.pipeline.params import PARAMS_FILE
    from latsum.pipeline.project.presets import apply_preset

    changes = apply_preset(name, PARAMS_FILE)
    click.echo("\n".join(changes) or f"{PARAMS_FILE} already has these settings.", err=True)


@click.command()
@click.argument("sections", metavar="[SECTION]...", nargs=-1)
def params(sections: tuple[str, ...]) -> None:
    """Print every key of params.yaml at its default, or those of some sections."""
    from latsum.pipeline.project.params_file import reference_text

    click.echo(reference_text(sections), nl=False)


@click.command()
def check() -> None:
    """Check params.yaml and the prerequisites, and say which stages are stale, and why."""
    from latsum.pipeline.project.check import (
        check_imports,
        check_lock,
        check_project,
        staleness_lines,
    )

    workspace = check_project()
    check_lock(workspace)
    check_imports(workspace)
    lines = list(staleness_lines(workspace))
    heading = f"{len(lines)} of {len(workspace.stages)} stages are stale:"
    click.echo(printable("\n  ".join([heading, *lines])) if lines else "Every stage is up to date.")


@click.command()
def sync() -> None:
    """Renew dvc.yaml and add new params, after an upgrade. Your own stages and values stay."""
    from latsum.pipeline.project.sync import sync_project

    sync_project(Path())


@click.command()
@split_option
@click.option("--rev", metavar="REV", help="A commit, tag or experiment. Default: the workspace.")
@stale_option
def results(split: str | None, rev: str | None, stale: bool) -> None:
    """Print the table of the last run."""
    from latsum.pipeline.exploring.scores import open_results
    from latsum.pipeline.report.metrics import format_table

    metrics, notes = open_results(split, rev, stale=stale)
    click.echo(format_table(metrics))
    click.echo("\n".join(notes), err=True)


@click.command(hidden=True)
@click.argument("stage")
def run(stage: str) -> None:
    """Run one stage. `dvc repro` calls this."""
    from latsum.pipeline.base.scratch import sweep
    from latsum.pipeline.run.idle import is_idle

    if stage == "code" and is_idle():
        sweep()
        return
    from latsum.pipeline.run.runner import run_stage

    run_stage(stage)
