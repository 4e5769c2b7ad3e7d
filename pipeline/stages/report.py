"""Gather the systems that are switched on: their scores, the best of them, curves and the page."""

import json
import logging
from pathlib import Path
from typing import Any, Literal

from latsum.errors import LatsumError
from latsum.pipeline.best import BEST_FILE, Commands, best_system
from latsum.pipeline.metrics import (
    METRICS_FILE,
    PAGE_FILE,
    TABLE_FILES,
    Metrics,
    format_table,
    mean_over_seeds,
    table_notes,
)
from latsum.pipeline.predict_params import LeadParams, PredictParams, ShippedParams
from latsum.pipeline.report.limits import LIMITS
from latsum.pipeline.report.run import INPUTS, Run
from latsum.pipeline.runs import Runs
from latsum.pipeline.stage import Stage
from latsum.pipeline.tables import open_table
from latsum.pipeline.text_params import TextParams
from latsum.section import Section

logger = logging.getLogger(__name__)

CURVES_FOLDER = Path("results/curves")


class ReportParams(Section):
    split: Literal["validation", "test"]


class Report(Stage):
    name = "report"
    sections = {
        "runs": Runs,
        "report": ReportParams,
        "tokenize": TextParams,
        "predict": PredictParams,
        "lead": LeadParams,
        "shipped": ShippedParams,
        **{name: limits for name, (_, limits) in LIMITS.items()},
    }
    inputs = INPUTS
    package_files = (
        "pipeline/report/templates/*",
        # These can change `dvc.yaml` and no stage's code. The report then runs, and checks it.
        "pipeline/graph.py",
        "pipeline/dvc_file.py",
        "pipeline/stage.py",
        "pipeline/systems.py",
    )
    folder = "results"

    def output_paths(self) -> list[str]:
        paths = (METRICS_FILE, BEST_FILE, CURVES_FOLDER, PAGE_FILE, *TABLE_FILES)
        return [path.as_posix() for path in paths]

    def produce(self, folder: Path) -> None:
        run = Run(
            {name: self.path(name) for name in INPUTS},
            dict(self.params(Runs)),
            self.params(ReportParams).split,
            self.params(TextParams).language,
        )
        metrics, best_file = _metrics(run), folder / BEST_FILE.name
        (folder / METRICS_FILE.name).write_text(json.dumps(metrics, indent=2) + "\n")
        best_file.write_text(json.dumps(self._best(run), indent=2) + "\n")
        _write_curves(run, folder / CURVES_FOLDER.name)
        self._write_for_readers(run, metrics, folder)
        notes = [*table_notes(metrics, best_file), f"The full report is {PAGE_FILE}."]
        logger.info("\n".join(["", format_table(metrics), *notes, ""]))

    def _best(self, run: Run) -> dict[str, Any]:
        commands = Commands(
            self.params(TextParams),
            self.params(PredictParams),
            self.params(LeadParams),
            self.params(ShippedParams),
        )
        return best_system(run.totals("validation"), commands)

    def _write_for_readers(self, run: Run, metrics: Metrics, folder: Path) -> None:
        from latsum.pipeline.report.page import render_page
        from latsum.pipeline.report.published import published_scores
        from latsum.pipeline.report.table_files import as_csv, as_latex, as_markdown

        published = published_scores(run)
        for file, as_text in zip(TABLE_FILES, (as_markdown, as_csv, as_latex), strict=True):
            (folder / file.name).write_text(as_text(metrics, published), encoding="utf-8")
        limits = {
            f"{name}.{key}": value
            for name, (system, section) in LIMITS.items()
            if run.seeds[system]
            for key, value in self.params(section)
        }
        page = render_page(run, metrics, published, limits)
        (folder / PAGE_FILE.name).write_text(page, encoding="utf-8")


def _metrics(run: Run) -> dict[str, Any]:
    scored = run.totals(run.split)
    if absent := [name for name in run.score_folders if name not in scored]:
        message = f"There are no {run.split} summaries for {', '.join(absent)}. See report.split."
        if not scored:
            raise LatsumError(message)
        logger.warning(message)
    return {name: mean_over_seeds([*seeds.values()], run.split) for name, seeds in scored.items()}


def _write_curves(run: Run, folder: Path) -> None:
    """A file for each measure, so that one entry in `dvc.yaml` plots whatever is switched on."""
    folder.mkdir()
    for name, seeds in run.models.items():
        for seed, model in seeds.items():
            curve = open_table(model / "curve.parquet").read().to_pydict()
            for measure in curve.keys() - {"epoch", "step", "kept"}:
                points = zip(curve["epoch"], curve[measure], strict=True)
                lines = [f"{x:.6g},{y:.6g}\n" for x, y in points if y is not None]
                (folder / f"{name}-{seed}-{measure}.csv").write_text(
                    "".join(["epoch,value\n", *lines])
                )
