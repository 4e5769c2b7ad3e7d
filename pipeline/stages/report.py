"""Gather the systems that are switched on: their scores, the best of them, and their curves."""

import json
import logging
from pathlib import Path
from typing import Any, Literal

from latsum.pipeline.best import BEST_FILE, Commands, best_system
from latsum.pipeline.metrics import METRICS_FILE, format_table, mean_over_seeds, table_notes
from latsum.pipeline.predict_params import LeadParams, PredictParams, ShippedParams
from latsum.pipeline.runs import Runs
from latsum.pipeline.stage import Stage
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
    }
    # A switched-off system's files stay in these folders, so `runs` says which of them count.
    inputs = {"score": "data/score", "models": "data/models"}
    # These can change `dvc.yaml` and no stage's code. The report then runs, and checks that file.
    package_files = ("pipeline/graph.py", "pipeline/dvc_file.py", "pipeline/stage.py")
    folder = "results"

    def output_paths(self) -> list[str]:
        return [path.as_posix() for path in (METRICS_FILE, BEST_FILE, CURVES_FOLDER)]

    def produce(self, folder: Path) -> None:
        split = self.params(ReportParams).split
        runs = {system: seeds for system, seeds in self.params(Runs) if seeds}
        metrics = {
            system: mean_over_seeds([self._totals(system, seed, split) for seed in seeds], split)
            for system, seeds in runs.items()
        }
        (folder / METRICS_FILE.name).write_text(json.dumps(metrics, indent=2) + "\n")
        best_file = folder / BEST_FILE.name
        best_file.write_text(json.dumps(self._best(runs), indent=2) + "\n")

        curves = folder / CURVES_FOLDER.name
        curves.mkdir()
        for model, seeds in {**runs, "compressor": runs.get("latent", [])}.items():
            for seed in seeds:
                curve = self.path("models") / model / f"seed-{seed}" / "curve.parquet"
                if curve.exists():
                    _write_curves(curve, curves, f"{model}-{seed}")
        logger.info("\n".join(["", format_table(metrics), *table_notes(metrics, best_file), ""]))

    def _totals(self, system: str, seed: int, split: str) -> Any:
        file = self.path("score") / system / f"seed-{seed}" / "totals.json"
        return json.loads(file.read_bytes())[split]

    def _best(self, runs: dict[str, list[int]]) -> dict[str, Any]:
        validation = {
            system: {seed: self._totals(system, seed, "validation") for seed in seeds}
            for system, seeds in runs.items()
        }
        commands = Commands(
            self.params(TextParams),
            self.params(PredictParams),
            self.params(LeadParams),
            self.params(ShippedParams),
        )
        return best_system(validation, commands)


def _write_curves(table: Path, folder: Path, run: str) -> None:
    """A file for each measure, so that one entry in `dvc.yaml` plots whatever is switched on."""
    import pandas as pd

    curve = pd.read_parquet(table).set_index("epoch").drop(columns=["step", "kept"])
    for measure, values in curve.items():
        values.dropna().rename("value").to_csv(folder / f"{run}-{measure}.csv", float_format="%.6g")
