"""Gather the systems that are switched on: their scores, the best of them, and their curves."""

import json
import logging
from collections import defaultdict
from itertools import product
from pathlib import Path
from typing import Any, Literal

from latsum.errors import LatsumError
from latsum.pipeline.best import BEST_FILE, Commands, best_system
from latsum.pipeline.metrics import METRICS_FILE, format_table, mean_over_seeds, table_notes
from latsum.pipeline.predict_params import LeadParams, PredictParams, ShippedParams
from latsum.pipeline.runs import Runs
from latsum.pipeline.stage import Stage
from latsum.pipeline.systems import SYSTEM_STAGES
from latsum.pipeline.text_params import TextParams
from latsum.section import Section

logger = logging.getLogger(__name__)

CURVES_FOLDER = Path("results/curves")

# The totals of each row of the table, by seed.
Rows = dict[str, dict[int, Any]]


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
    package_files = (
        "pipeline/graph.py",
        "pipeline/dvc_file.py",
        "pipeline/stage.py",
        "pipeline/systems.py",
    )
    folder = "results"

    def output_paths(self) -> list[str]:
        return [path.as_posix() for path in (METRICS_FILE, BEST_FILE, CURVES_FOLDER)]

    def produce(self, folder: Path) -> None:
        runs = {system: seeds for system, seeds in self.params(Runs) if seeds}
        rows = self._rows(runs)
        metrics = self._metrics(rows)
        (folder / METRICS_FILE.name).write_text(json.dumps(metrics, indent=2) + "\n")
        best_file = folder / BEST_FILE.name
        best_file.write_text(json.dumps(self._best(rows), indent=2) + "\n")

        curves = folder / CURVES_FOLDER.name
        curves.mkdir()
        for system, seeds in runs.items():
            for stage, seed in product(SYSTEM_STAGES[system], seeds):
                made = Path(stage.folder.format(system=system, seed=seed))
                if made.is_relative_to(self.inputs["models"]):
                    model = self.path("models") / made.relative_to(self.inputs["models"])
                    _write_curves(model / "curve.parquet", curves, f"{made.parent.name}-{seed}")
        logger.info("\n".join(["", format_table(metrics), *table_notes(metrics, best_file), ""]))

    def _rows(self, runs: dict[str, list[int]]) -> Rows:
        """A system has one row, or one for each folder within its scores."""
        rows: Rows = defaultdict(dict)
        for system, seeds in runs.items():
            for seed in seeds:
                scores = self.path("score") / system / f"seed-{seed}"
                for file in sorted(scores.rglob("totals.json")):
                    name = "_".join([system, *file.parent.relative_to(scores).parts])
                    rows[name][seed] = json.loads(file.read_bytes())
        return rows

    def _metrics(self, rows: Rows) -> dict[str, Any]:
        split = self.params(ReportParams).split
        scored = _on_split(rows, split)
        if absent := [name for name in rows if name not in scored]:
            message = f"There are no {split} summaries for {', '.join(absent)}. See report.split."
            if not scored:
                raise LatsumError(message)
            logger.warning(message)
        return {name: mean_over_seeds([*seeds.values()], split) for name, seeds in scored.items()}

    def _best(self, rows: Rows) -> dict[str, Any]:
        commands = Commands(
            self.params(TextParams),
            self.params(PredictParams),
            self.params(LeadParams),
            self.params(ShippedParams),
        )
        return best_system(_on_split(rows, "validation"), commands)


def _on_split(rows: Rows, split: str) -> Rows:
    return {
        name: {seed: totals[split] for seed, totals in seeds.items()}
        for name, seeds in rows.items()
        if all(split in totals for totals in seeds.values())
    }


def _write_curves(table: Path, folder: Path, run: str) -> None:
    """A file for each measure, so that one entry in `dvc.yaml` plots whatever is switched on."""
    import pandas as pd

    curve = pd.read_parquet(table).set_index("epoch").drop(columns=["step", "kept"])
    for measure, values in curve.items():
        values.dropna().rename("value").to_csv(folder / f"{run}-{measure}.csv", float_format="%.6g")
