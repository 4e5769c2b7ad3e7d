"""The rows of `results/metrics.json`, and the table that shows them."""

import json
import logging
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from statistics import fmean, stdev
from typing import Any, NamedTuple

from latsum.errors import LatsumError
from latsum.pipeline.report.best import BEST_FILE, best_notes, read_best
from latsum.pipeline.report.measures import columns_of, means_of, measure_notes
from latsum.pipeline.report.run import Run
from latsum.pipeline.report.subsets import totals_on_subset
from latsum.rouge.scores import ALL_NAMES

logger = logging.getLogger(__name__)

METRICS_FILE = Path("results/metrics.json")
PAGE_FILE = Path("results/report.html")
TABLE_FILES = [Path(f"results/table.{kind}") for kind in ("md", "csv", "tex")]
FORMAT_VERSION = 1
# With fewer documents a 95% interval is wider than ±1 ROUGE, which is more than systems differ by.
DOCUMENTS_TO_RANK = 500

Metrics = Mapping[str, Mapping[str, Any]]


class Table(NamedTuple):
    """Rows that were scored on the same documents, and so may stand side by side."""

    rows: Metrics
    subset: str | None = None  # the outside row whose documents those are, if not the whole split

    @property
    def heading(self) -> str:
        if self.subset is None:
            return ""
        row = self.rows[self.subset]
        return (
            f"Only on the {row['documents']:,} of {row['split_documents']:,} {row['split']} "
            f"documents that {self.subset} covers"
        )


def metrics_of(run: Run) -> dict[str, Any]:
    scored = run.stored_totals(run.split)
    if absent := [name for name in run.score_folders if name not in scored]:
        message = f"There are no {run.split} summaries for {', '.join(absent)}. See report.split."
        if not scored:
            raise LatsumError(message)
        logger.warning(message)
    metrics = {name: mean_over_seeds([*own.values()], run.split) for name, own in scored.items()}
    for name, row in metrics.items():
        row |= means_of(run.rows[name])
    for name, subset in run.subsets.items():
        others = {other: row for other, row in subset.systems.items() if other != name}
        metrics[name]["split_documents"] = len(run.column("tokenize", "id"))
        metrics[name]["same_documents"] = {
            other: mean_over_seeds(
                [totals_on_subset(row, *each) for each in scored[other].items()], run.split
            )
            | means_of(row)
            for other, row in others.items()
        }
    return metrics


def rouges_of(metrics: Metrics) -> dict[str, str]:
    """The key and the name of each ROUGE that the rows have."""
    return {key: name for key, name in ALL_NAMES.items() if all(key in r for r in metrics.values())}


def whole_split(metrics: Metrics) -> Metrics:
    return {name: row for name, row in metrics.items() if "same_documents" not in row}


def tables_of(metrics: Metrics) -> list[Table]:
    """The whole split's, and one for each part of it that an outside row covers."""
    tables = [Table(whole_split(metrics))]
    for name, row in metrics.items():
        others = row.get("same_documents")
        is_shown = any(name in each.rows and each.subset in (others or ()) for each in tables)
        if others is not None and not is_shown:
            tables.append(Table({**others, name: row}, name))
    return [table for table in tables if table.rows]


def mean_over_seeds(totals: Sequence[Mapping[str, Any]], split: str) -> dict[str, Any]:
    row: dict[str, Any] = {}
    for measure in (name for name in ALL_NAMES if all(name in total for total in totals)):
        seeds = [total[measure] for total in totals]
        row[measure] = {key: round(fmean(seed[key] for seed in seeds), 3) for key in seeds[0]}
        if len(seeds) > 1:
            row[measure]["seed_deviation"] = round(stdev(seed["f"] for seed in seeds), 3)
    if "budget" in totals[0]:
        row |= {"budget": totals[0]["budget"], "cut": round(fmean(t["cut"] for t in totals), 3)}
    return {
        **row,
        "summary_tokens": round(fmean(total["summary_tokens"] for total in totals), 3),
        "split": split,
        "documents": totals[0]["documents"],
        "seeds": len(totals),
        "signature": totals[0]["signature"],
        "format_version": FORMAT_VERSION,
    }


def read_metrics() -> Metrics:
    if not METRICS_FILE.exists():
        raise LatsumError(f"There is no {METRICS_FILE} here. Run `dvc repro` in a project first.")
    metrics: Metrics = json.loads(METRICS_FILE.read_bytes())
    return metrics


def format_table(metrics: Metrics) -> str:
    blocks = (
        [f"{table.heading}:\n" * bool(table.subset), _lines(table.rows)]
        for table in tables_of(metrics)
    )
    return "\n\n".join(map("".join, blocks))


def _lines(metrics: Metrics) -> str:
    rouges, others = rouges_of(metrics), columns_of(metrics)
    grid = [["System", *rouges.values(), "Tokens", *(column.heading for column in others)]]
    for system, row in metrics.items():
        cells = ("{f:5.2f} ({low:.2f}-{high:.2f})".format(**row[name]) for name in rouges)
        figures = (column.figure(row) for column in others)
        grid.append([system, *cells, f"{row['summary_tokens']:.1f}", *figures])
    longest = [max(map(len, column)) for column in zip(*grid, strict=True)]
    forms = [f"<{max(15, longest[0])}", *["<20"] * len(rouges)]
    forms += [f">{width}" for width in longest[len(forms) :]]
    return "\n".join("  ".join(map(format, cells, forms)).rstrip() for cells in grid)


def table_notes(metrics: Metrics, best_file: Path = BEST_FILE) -> list[str]:
    return [*sample_notes(metrics), *best_notes(read_best(best_file))]


def sample_notes(metrics: Metrics, table: Table | None = None) -> list[str]:
    """What was scored, the signature, and then whatever limits the comparison."""
    tables = tables_of(metrics)
    row = next(iter((table or tables[0]).rows.values()))
    notes = [
        f"F1 with 95% intervals on {row['documents']:,} {row['split']} documents. "
        "Each is a bootstrap mean, as the official script gives it.",
        row["signature"],
        *measure_notes((table or tables[0]).rows),
        *_budget_notes(metrics),
    ]
    if len(tables) > 1:
        notes.append("A score compares only with those of its own table.")
    if row["documents"] < DOCUMENTS_TO_RANK:
        notes.append("This sample is too small to rank systems whose intervals overlap.")
    return notes


def _budget_notes(metrics: Metrics) -> Iterator[str]:
    if not (budget := next(iter(metrics.values())).get("budget")):
        return
    yield f"No summary has more than {budget:,} words."
    if "lead3" in metrics:
        yield "lead3 takes as many opening sentences as fit."
    if "oracle" in metrics:
        yield "The oracle picks among the sentences that fit."
    cut = [f"{name} {row['cut']:,g}" for name, row in metrics.items() if row.get("cut")]
    if cut:
        yield f"Summaries that ran over, and were cut at that word: {', '.join(cut)}."
