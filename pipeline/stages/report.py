"""Gather the systems that are switched on into `metrics.json`, and their curves for `dvc plots`."""

import json
import logging
from pathlib import Path
from typing import Literal

from latsum.pipeline.metrics import METRICS_FILE, format_table, mean_over_seeds, table_notes
from latsum.pipeline.runs import Runs
from latsum.pipeline.stage import Stage
from latsum.section import Section

logger = logging.getLogger(__name__)

CURVES_FOLDER = Path("results/curves")


class ReportParams(Section):
    split: Literal["validation", "test"]


class Report(Stage):
    name = "report"
    sections = {"runs": Runs, "report": ReportParams}
    # A switched-off system's files stay in these folders, so `runs` says which of them count.
    inputs = {"score": "data/score", "models": "data/models"}
    folder = "results"

    def output_paths(self) -> list[str]:
        return [METRICS_FILE.as_posix(), CURVES_FOLDER.as_posix()]

    def produce(self, folder: Path) -> None:
        split = self.params(ReportParams).split
        runs = {system: seeds for system, seeds in self.params(Runs) if seeds}
        metrics = {}
        for system, seeds in runs.items():
            files = [self.path("score") / system / f"seed-{seed}" / "totals.json" for seed in seeds]
            totals = [json.loads(file.read_bytes())[split] for file in files]
            metrics[system] = mean_over_seeds(totals, split)
        (folder / METRICS_FILE.name).write_text(json.dumps(metrics, indent=2) + "\n")

        curves = folder / CURVES_FOLDER.name
        curves.mkdir()
        for model, seeds in {**runs, "compressor": runs.get("latent", [])}.items():
            for seed in seeds:
                curve = self.path("models") / model / f"seed-{seed}" / "curve.parquet"
                if curve.exists():
                    _write_curves(curve, curves, f"{model}-{seed}")
        logger.info("\n".join(["", format_table(metrics), *table_notes(metrics), ""]))


def _write_curves(table: Path, folder: Path, run: str) -> None:
    """A file for each measure, so that one entry in `dvc.yaml` plots whatever is switched on."""
    import pandas as pd

    curve = pd.read_parquet(table).set_index("epoch").drop(columns=["step", "kept"])
    for measure, values in curve.items():
        values.dropna().rename("value").to_csv(folder / f"{run}-{measure}.csv", float_format="%.6g")
