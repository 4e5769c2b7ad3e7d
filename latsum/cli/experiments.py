"""`latsum experiments`: which run of a sweep won?"""

import json
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import click

from latsum.cli.project import SCORED_SPLITS
from latsum.messages import printable

_FIGURES = {"rouge1": "R-1", "rouge2": "R-2", "rougeL": "R-L", "mean": "mean"}


@click.command()
@click.option("--system", metavar="NAME", help="Default: the best of those that changed.")
@click.option("--split", type=SCORED_SPLITS, default="validation", show_default=True)
@click.option("--rev", default="HEAD", show_default=True, help="The commit that they began from.")
@click.option("--json", "as_json", is_flag=True, help="Print the rows as JSON.")
def experiments(system: str | None, split: str, rev: str, as_json: bool) -> None:
    """List DVC's experiments, best first, each with its paired gain over the baseline commit."""
    from latsum.pipeline.exploring.experiments import experiment_rows

    rows = experiment_rows(system, split, rev, Path())
    if as_json:
        click.echo(json.dumps(rows, indent=2))
        return
    click.echo(printable(_table(rows)))
    click.echo(
        f"{rows[0]['system']}'s F1 on {split}, as plain means. The gain is in their mean, and p is "
        "corrected for the number of experiments.",
        err=True,
    )


def _table(rows: Sequence[Mapping[str, Any]]) -> str:
    def figures(form: str, key: str) -> list[str]:
        return ["" if row[key] is None else form.format(row[key], **row) for row in rows]

    params = (key for key in rows[0] if "." in key)
    columns = {
        "Experiment": [row["experiment"] for row in rows],
        **{
            key: [json.dumps(row[key], ensure_ascii=False).strip('"') for row in rows]
            for key in params
        },
        **{heading: figures("{:.2f}", key) for key, heading in _FIGURES.items()},
        "gain": figures("{:+z.2f}", "gain"),
        "95% interval": figures("{:+z.2f} to {high:+z.2f}", "low"),
        "p": figures("{:.4f}", "p"),
        "verdict": [row["verdict"] for row in rows],
    }
    padded = [
        [cell.ljust(max(map(len, [heading, *cells]))) for cell in [heading, *cells]]
        for heading, cells in columns.items()
    ]
    return "\n".join("  ".join(line).rstrip() for line in zip(*padded, strict=True))
