"""Gather the systems that are switched on: their scores, the best of them, curves and the page."""

import json
import logging
from pathlib import Path
from typing import Any, Literal

from latsum.errors import LatsumError
from latsum.pipeline.base.stage import OfEverySystem, Stage
from latsum.pipeline.base.tables import open_table
from latsum.pipeline.report.best import BEST_FILE, Commands, best_system, fitted_lengths
from latsum.pipeline.report.metrics import (
    METRICS_FILE,
    PAGE_FILE,
    TABLE_FILES,
    Metrics,
    format_table,
    mean_over_seeds,
    table_notes,
)
from latsum.pipeline.report.run import Run
from latsum.pipeline.stages.corpus.download import Download
from latsum.pipeline.stages.corpus.oracle import Oracle
from latsum.pipeline.stages.corpus.tokenize import Tokenize
from latsum.pipeline.stages.corpus.tokenized import TextParams
from latsum.pipeline.stages.evaluation.score import Score
from latsum.pipeline.stages.summaries.params import LeadParams, PredictParams, ShippedParams
from latsum.pipeline.stages.training import TrainingStage
from latsum.pipeline.systems import SYSTEMS
from latsum.section import Section

logger = logging.getLogger(__name__)

CURVES_FOLDER = Path("results/curves")


class ReportParams(Section):
    split: Literal["validation", "test"] = "test"
    """validation while you choose settings, test for a finished system"""


class Report(Stage):
    name = "report"
    sections = {
        "report": ReportParams,
        "tokenize": TextParams,
        "predict": PredictParams,
        "lead": LeadParams,
        "shipped": ShippedParams,
    }
    # DVC's deps cannot follow `runs`, so two of these hold the systems that are off as well.
    inputs = {
        "download": Download,
        "tokenize": Tokenize,
        "oracle": Oracle,
        "score": OfEverySystem(Score),
        "models": OfEverySystem(TrainingStage),
    }
    package_files = ("pipeline/report/templates/*",)
    folder = "results"

    def param_keys(self) -> dict[str, list[str]]:
        keys = {"runs": list(SYSTEMS), **super().param_keys()}
        for section, key in (
            limit.split(".") for each in SYSTEMS.values() for limit in each.limits
        ):
            keys.setdefault(section, []).append(key)
        return keys

    def output_paths(self) -> list[str]:
        paths = (METRICS_FILE, BEST_FILE, CURVES_FOLDER, PAGE_FILE, *TABLE_FILES)
        return [path.as_posix() for path in paths]

    def produce(self, folder: Path) -> None:
        run = Run(
            {name: self.path(name) for name in self.inputs},
            self.launch.recipe.params["runs"],
            self.params(ReportParams).split,
            self.params(TextParams).language,
        )
        run.check_references(run.systems)
        metrics, best_file = _metrics(run), folder / BEST_FILE.name
        (folder / METRICS_FILE.name).write_text(json.dumps(metrics, indent=2) + "\n")
        best = self._best(run)
        best_file.write_text(json.dumps(best, indent=2) + "\n")
        _write_curves(run, folder / CURVES_FOLDER.name)
        self._write_for_readers(run, metrics, best, folder)
        notes = [*table_notes(metrics, best_file), f"The full report is {PAGE_FILE}."]
        logger.info("\n".join(["", format_table(metrics), *notes, ""]))

    def _best(self, run: Run) -> dict[str, Any]:
        from latsum.pipeline.report.gains import training_gain

        commands = Commands(
            self.params(TextParams),
            self.params(PredictParams),
            self.params(LeadParams),
            self.params(ShippedParams),
        )
        validation = run.totals("validation")
        return {
            **best_system(validation, commands),
            "fitted_lengths": fitted_lengths(validation, commands),
            "training_gain": training_gain(run),
        }

    def _write_for_readers(
        self, run: Run, metrics: Metrics, best: dict[str, Any], folder: Path
    ) -> None:
        from latsum.pipeline.report.page import render_page
        from latsum.pipeline.report.published import published_scores
        from latsum.pipeline.report.table_files import as_csv, as_latex, as_markdown

        published = published_scores(run)
        for file, as_text in zip(TABLE_FILES, (as_markdown, as_csv, as_latex), strict=True):
            (folder / file.name).write_text(as_text(metrics, published), encoding="utf-8")
        on = (system for name, system in SYSTEMS.items() if run.seeds[name])
        limits = {
            f"{section}.{key}": self.launch.recipe.params[section][key]
            for section, key in (limit.split(".") for system in on for limit in system.limits)
        }
        page = render_page(run, metrics, best, published, limits)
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
