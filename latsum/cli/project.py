"""Commands that make, check and run a pipeline project."""

import shlex
from pathlib import Path

import click


@click.command()
@click.argument("folder", metavar="DIR", type=click.Path(file_okay=False, path_type=Path))
@click.option("--preset", metavar="NAME", help="Start from a preset: cpu or paper.")
def init(folder: Path, preset: str | None) -> None:
    """Create a project in DIR, on the sample."""
    from latsum.pipeline.project import create_project

    create_project(folder, preset)
    click.echo(f"Made the project. Next: cd {shlex.quote(str(folder))} && dvc repro", err=True)


@click.command()
@click.argument("name")
def preset(name: str) -> None:
    """Write a preset into params.yaml.

    NAME is `paper`, the paper's settings on the full CNN/DailyMail corpus, or `cpu`, a size for
    about 50,000 articles on two cores.
    """
    from latsum.pipeline.overlays import apply_preset
    from latsum.pipeline.params import PARAMS_FILE

    changes = apply_preset(name, PARAMS_FILE)
    click.echo("\n".join(changes) or f"{PARAMS_FILE} already has these settings.", err=True)


@click.command()
def check() -> None:
    """Check params.yaml and the prerequisites, and run nothing."""
    from latsum.pipeline.preflight import check_project

    check_project()


@click.command()
def sync() -> None:
    """Regenerate dvc.yaml after an upgrade, or in a clone of a project."""
    from latsum.pipeline.project import sync_project

    sync_project(Path())


@click.command()
def results() -> None:
    """Print the table of the last run."""
    from latsum.pipeline.metrics import format_table, read_metrics, table_notes

    metrics = read_metrics()
    click.echo(format_table(metrics))
    click.echo("\n".join(table_notes(metrics)), err=True)


@click.command(hidden=True)
@click.argument("stage")
def run(stage: str) -> None:
    """Run one stage. `dvc repro` calls this."""
    from latsum.pipeline.runner import run_stage

    run_stage(stage)
