"""Gather the systems that are switched on: their scores, the best of them, curves and the page."""

import json
import logging
from pathlib import Path
from typing import Any, Literal

from latsum.pipeline.base.stage import OfEverySystem, SideOutput, Stage
from latsum.pipeline.report.best import BEST_FILE, Commands, best_system, fitted_lengths
from latsum.pipeline.report.dvc_plots import (
    CURVES_FOLDER,
    PLOTS_FOLDER,
    VALIDATION_FILE,
    write_for_dvc,
)
from latsum.pipeline.report.metrics import (
    METRICS_FILE,
    PAGE_FILE,
    TABLE_FILES,
    Metrics,
    format_table,
    metrics_of,
    table_notes,
)
from latsum.pipeline.report.run import Run
from latsum.pipeline.stages.corpus.download import Download
from latsum.pipeline.stages.corpus.oracle import Oracle
from latsum.pipeline.stages.corpus.tokenize import Tokenize
from latsum.pipeline.stages.corpus.tokenized import TextParams
from latsum.pipeline.stages.evaluation.measure import MeasureStage
from latsum.pipeline.stages.evaluation.measure_params import MetricsParams
from latsum.pipeline.stages.evaluation.score import Score
from latsum.pipeline.stages.summaries.params import LeadParams, PredictParams, ShippedParams
from latsum.pipeline.stages.training import TrainingStage
from latsum.pipeline.systems import SYSTEMS
from latsum.section import Section

logger = logging.getLogger(__name__)


class ReportParams(Section):
    split: Literal["validation", "test"] = "test"
    """validation while you choose settings, test for a finished system"""


class Report(Stage):
    name = "report"
    sections = {
        "report": ReportParams,
        "score": MetricsParams,
        "tokenize": TextParams,
        "predict": PredictParams,
        "lead": LeadParams,
        "shipped": ShippedParams,
    }
    # DVC's deps cannot follow `runs`, so four of these hold the systems that are off as well.
    inputs = {
        "skipped": SideOutput(Download, "skipped"),
        "overlaps": SideOutput(Download, "overlaps"),
        "tokenize": Tokenize,
        "oracle": Oracle,
        "score": OfEverySystem(Score),
        "totals": OfEverySystem(Score, "totals"),
        "measures": OfEverySystem(MeasureStage),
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
        paths = (
            METRICS_FILE,
            BEST_FILE,
            VALIDATION_FILE,
            CURVES_FOLDER,
            PLOTS_FOLDER,
            PAGE_FILE,
            *TABLE_FILES,
        )
        return [path.as_posix() for path in paths]

    def produce(self, folder: Path) -> None:
        run = Run(
            {name: self.path(name) for name in self.inputs},
            self.launch.recipe.params["runs"],
            self.params(ReportParams).split,
            self.params(TextParams).language,
            self.params(MetricsParams).metrics,
        )
        run.check_references(run.rows)
        metrics, best_file = metrics_of(run), folder / BEST_FILE.name
        (folder / METRICS_FILE.name).write_text(json.dumps(metrics, indent=2) + "\n")
        best = self._best(run)
        best_file.write_text(json.dumps(best, indent=2) + "\n")
        write_for_dvc(run, metrics, folder)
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
            self.launch.own_systems,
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
