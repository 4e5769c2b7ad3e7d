"""The rows of `results/metrics.json`, and the table that shows them."""

import json
import logging
from collections.abc import Mapping, Sequence
from pathlib import Path
from statistics import fmean, stdev
from typing import Any

from latsum.errors import LatsumError
from latsum.pipeline.report.best import BEST_FILE, best_notes, read_best
from latsum.pipeline.report.run import Run
from latsum.rouge.scores import MEASURE_NAMES, MEASURES

logger = logging.getLogger(__name__)

METRICS_FILE = Path("results/metrics.json")
PAGE_FILE = Path("results/report.html")
TABLE_FILES = [Path(f"results/table.{kind}") for kind in ("md", "csv", "tex")]
FORMAT_VERSION = 1
# With fewer documents a 95% interval is wider than ±1 ROUGE, which is more than systems differ by.
DOCUMENTS_TO_RANK = 500

Metrics = Mapping[str, Mapping[str, Any]]


def metrics_of(run: Run) -> dict[str, Any]:
    scored = run.totals(run.split)
    if absent := [name for name in run.score_folders if name not in scored]:
        message = f"There are no {run.split} summaries for {', '.join(absent)}. See report.split."
        if not scored:
            raise LatsumError(message)
        logger.warning(message)
    return {name: mean_over_seeds([*seeds.values()], run.split) for name, seeds in scored.items()}


def mean_over_seeds(totals: Sequence[Mapping[str, Any]], split: str) -> dict[str, Any]:
    row: dict[str, Any] = {}
    for measure in MEASURES:
        seeds = [total[measure] for total in totals]
        row[measure] = {key: round(fmean(seed[key] for seed in seeds), 3) for key in seeds[0]}
        if len(seeds) > 1:
            row[measure]["seed_deviation"] = round(stdev(seed["f"] for seed in seeds), 3)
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
    headings = "".join(f"{name:<22}" for name in MEASURE_NAMES)
    width = max(15, *map(len, metrics)) + 2
    lines = [f"{'System':<{width}}{headings}Tokens"]
    for system, row in metrics.items():
        cells = ("{f:5.2f} ({low:.2f}-{high:.2f})".format(**row[name]) for name in MEASURES)
        scores = "".join(f"{cell:<22}" for cell in cells)
        lines.append(f"{system:<{width}}{scores}{row['summary_tokens']:6.1f}")
    return "\n".join(lines)


def table_notes(metrics: Metrics, best_file: Path = BEST_FILE) -> list[str]:
    return [*sample_notes(metrics), *best_notes(read_best(best_file))]


def sample_notes(metrics: Metrics) -> list[str]:
    row = next(iter(metrics.values()))
    notes = [
        f"F1 with 95% intervals on {row['documents']:,} {row['split']} documents. "
        "Each is a bootstrap mean, as the official script gives it.",
        row["signature"],
    ]
    if row["documents"] < DOCUMENTS_TO_RANK:
        notes.append("This sample is too small to rank systems whose intervals overlap.")
    return notes
