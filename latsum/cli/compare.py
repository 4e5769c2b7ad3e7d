"""`latsum compare`: is one set of summaries better than another?"""

import json
from collections.abc import Mapping
from dataclasses import fields
from pathlib import Path
from typing import Any

import click

from latsum.cli.project import split_option, stale_option
from latsum.cli.score import Reading, any_given, reading_options
from latsum.messages import printable


@click.command()
@click.argument("first", metavar="A")
@click.argument("second", metavar="B")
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
    output_format: str,
    split: str | None,
    revs: tuple[str, ...],
    stale: bool,
    **options: Any,
) -> None:
    """Test the gain of A over B in ROUGE F1, document by document.

    A and B are two files as `latsum score` reads them, paired by id; one of them may lack the
    references. In a project, they may instead be two systems, such as `latent extract`, or
    `latent@2` for one seed. `latent latent --rev v1` tests the workspace's against v1's.
    """
    from latsum.cli import scoring
    from latsum.rouge.scores import MEASURES
    from latsum.rouge.significance import paired_gains

    signed = {}
    if Path(first).is_file() or Path(second).is_file() or not Path("params.yaml").exists():
        if split or revs:
            raise click.UsageError("--split and --rev are for a project's systems, not for files.")
        a, b, signed["signature"] = scoring.of_files(Path(first), Path(second), Reading(**options))
    elif any_given(*(field.name for field in fields(Reading))):
        raise click.UsageError(f"There is no file {first} or {second} for those options to read.")
    else:
        from latsum.pipeline.exploring.scores import paired_scores

        places = _revisions(revs, is_one_system=first == second)
        a, b, notes = paired_scores([first, second], places, split, stale=stale)
        for note in notes:
            click.echo(note, err=True)
        if revs:
            first, second = map("{} in {}".format, (first, second), places)

    report: dict[str, Any] = {}
    for number, (measure, gain) in enumerate(zip(MEASURES, paired_gains(a - b), strict=True)):
        means = {"a": a[:, number].mean(), "b": b[:, number].mean(), "gain": gain.mean}
        figures = means | {key: getattr(gain, key) for key in ("low", "high", "p", "corrected_p")}
        report[measure] = {key: round(float(value), 4) for key, value in figures.items()}
        report[measure]["verdict"] = gain.verdict
    if output_format == "json":
        click.echo(json.dumps({**report, "documents": len(a), **signed}, indent=2))
    else:
        click.echo(printable(f"A: {first}\nB: {second}\n"))
        click.echo(_table(report, len(a)))
        other = "score" if signed else "results"
        click.echo(f"A and B are plain means, where `latsum {other}` gives a bootstrap mean.")
        if signed:
            click.echo(f"Signature: {signed['signature']}")


def _revisions(given: tuple[str, ...], *, is_one_system: bool) -> list[str]:
    if len(given) > 2:
        raise click.UsageError("Give --rev once, or once for each system.")
    if len(given) == 1:
        return ["workspace" if is_one_system else given[0], given[0]]
    return list(given) or ["workspace"] * 2


def _table(report: Mapping[str, Mapping[str, Any]], documents: int) -> str:
    from latsum.rouge.scores import MEASURE_NAMES

    lines = [f"{'':7}{'A':>8}{'B':>8}{'gain':>8}{'95% interval':>19}{'p':>8}  verdict on A"]
    for name, row in zip(MEASURE_NAMES, report.values(), strict=True):
        interval = "{low:+z.2f} to {high:+z.2f}".format(**row)
        means = "{a:8.2f}{b:8.2f}{gain:+z8.2f}".format(**row)
        lines.append(f"{name}{means}{interval:>19}{row['corrected_p']:8.4f}  {row['verdict']}")
    method = "p is from a paired permutation test, corrected for the three measures."
    return "\n".join([*lines, "", f"Documents: {documents:,}. {method}"])
