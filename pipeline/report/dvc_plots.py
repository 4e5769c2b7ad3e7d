"""The few figures that DVC's own commands show: `dvc metrics`, `dvc exp show` and `dvc plots`."""

import csv
import json
import shutil
from collections import Counter
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

from latsum.pipeline.base.tables import open_table
from latsum.pipeline.report import analysis
from latsum.pipeline.report.best import mean_f
from latsum.pipeline.report.metrics import Metrics, whole_split
from latsum.pipeline.report.run import Run
from latsum.rouge.scores import MEASURE_NAMES, MEASURES

VALIDATION_FILE = Path("results/validation.json")
CURVES_FOLDER = Path("results/curves")
PLOTS_FOLDER = Path("results/plots")
_TEMPLATES = Path(__file__).parent / "templates"
_LENGTH_BINS = 15


def _plot(title: str, name: str, x: str, y: str, template: str) -> dict[str, Any]:
    data, form = (f"{PLOTS_FOLDER.as_posix()}/{file}" for file in (name, f"{template}.json"))
    return {title: {"template": form, "x": x, "y": {f"{data}.csv": y}}}


# As `dvc.yaml` lists them.
PLOTS = [
    _plot("ROUGE by system", "rouge", "F1", "system", "intervals"),
    _plot("ROUGE by budget", "budgets", "words", "mean_f", "by_system"),
    _plot("Positions of picked sentences", "positions", "sentence", "percent", "by_system"),
    _plot("Summary lengths", "lengths", "tokens", "percent", "by_system"),
    _plot("Reward in training", "reward", "epoch", "reward", "by_system"),
    {CURVES_FOLDER.as_posix(): {"x": "epoch", "y": "value"}},
]


def write_for_dvc(run: Run, metrics: Metrics, folder: Path) -> None:
    # The oracle is no candidate, and every column costs width.
    scores = {name: round(mean_f(seeds), 2) for name, seeds in run.totals("validation").items()}
    scores = {name: score for name, score in scores.items() if name != "oracle"} or scores
    (folder / VALIDATION_FILE.name).write_text(json.dumps(scores, indent=2) + "\n")

    _write_curves(run, folder / CURVES_FOLDER.name)
    plots = folder / PLOTS_FOLDER.name
    plots.mkdir()
    for template in _TEMPLATES.glob("*.json"):
        shutil.copyfile(template, plots / template.name)
    _write(plots / "rouge.csv", "system measure F1 low high", _rouge(whole_split(metrics)))
    points = [point for own in analysis.by_budget(run).values() for point in own]
    _write(plots / "budgets.csv", " ".join(analysis.POINT), ([*p.values()] for p in points))
    _write(plots / "positions.csv", "system sentence percent", _positions(run))
    _write(plots / "lengths.csv", "system tokens percent", _lengths(run))
    _write(plots / "reward.csv", "system epoch reward", _rewards(run))


def _write(file: Path, header: str, rows: Iterable[Iterable[object]]) -> None:
    with file.open("w", encoding="utf-8", newline="") as stream:
        cells = (
            [f"{cell:.6g}" if isinstance(cell, float) else cell for cell in row] for row in rows
        )
        csv.writer(stream, lineterminator="\n").writerows([header.split(), *cells])


def _curves(run: Run) -> Iterator[tuple[str, int, str, list[tuple[float, float]]]]:
    for name, seeds in run.models.items():
        for seed, model in seeds.items():
            curve = open_table(model / "curve.parquet").read().to_pydict()
            for measure in (key for key in curve if key not in ("epoch", "step", "kept")):
                points = zip(curve["epoch"], curve[measure], strict=True)
                yield name, seed, measure, [(x, y) for x, y in points if y is not None]


def _write_curves(run: Run, folder: Path) -> None:
    """A file for each measure, so that one entry in `dvc.yaml` plots whatever is switched on."""
    folder.mkdir()
    for name, seed, measure, points in _curves(run):
        _write(folder / f"{name}-{seed}-{measure}.csv", "epoch value", points)


def _rouge(metrics: Metrics) -> Iterator[list[object]]:
    # The oracle lies so far out that the others' intervals would shrink to nothing.
    rows = {name: row for name, row in metrics.items() if name != "oracle"} or metrics
    for system, row in rows.items():
        for measure, name in zip(MEASURES, MEASURE_NAMES, strict=True):
            yield [system, name, *(row[measure][key] for key in ("f", "low", "high"))]


def _positions(run: Run) -> Iterator[list[object]]:
    for name, row in run.systems.items():
        if any(row.picks):
            shares = analysis.picks_by_number(row.picks).tolist()
            yield from ([name, number, share] for number, share in enumerate(shares))


def _lengths(run: Run) -> Iterator[list[object]]:
    """The bins follow the references, so that they are the same in every experiment."""
    texts = {name: row.summaries for name, row in run.systems.items()}
    texts["references"] = [group[0] for group in run.column("tokenize", "references").to_pylist()]
    lengths = {name: [len(text.split()) for text in own] for name, own in texts.items()}
    width = max(
        1, round(3 * sum(lengths["references"]) / len(lengths["references"]) / _LENGTH_BINS)
    )
    for name, own in lengths.items():
        counts = Counter(length // width for length in own)
        for place in range(max(counts) + 2):
            yield [name, width * (place + 0.5), 100 * counts[place] / len(own)]


def _rewards(run: Run) -> Iterator[list[object]]:
    for name, seed, measure, points in _curves(run):
        if measure in ("reward", "validation_reward"):
            split = "training" if measure == "reward" else "validation"
            yield from ([f"{name}@{seed}, {split}", *point] for point in points)
