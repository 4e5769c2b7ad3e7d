"""A project's scores, for `results`, `compare` and `show`."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from latsum.errors import LatsumError
from latsum.pipeline.base.stage import Stage
from latsum.pipeline.exploring.revisions import Revision, opened
from latsum.pipeline.report.measures import is_shown
from latsum.pipeline.report.metrics import (
    Metrics,
    metrics_of,
    read_metrics,
    sample_notes,
    table_notes,
)
from latsum.pipeline.report.run import Run
from latsum.pipeline.stages.evaluation.measure import MeasureStage
from latsum.pipeline.stages.evaluation.score import Score
from latsum.pipeline.staleness import Workspace
from latsum.rouge.scores import Floats

WAY_ROUND = "Or add --stale to read it as it is."
_SCORED_ON = ("id", "references")


class Scored(NamedTuple):
    f: Floats  # [documents, measures], with NaN for a document that it does not cover
    columns: dict[str, Floats]  # those, and each measure that tables show
    signatures: dict[str, str]  # of the measures
    on: list[pa.ChunkedArray]  # the ids and the references

    @property
    def covered(self) -> NDArray[np.bool_]:
        return ~np.isnan(self.f[:, 0])

    def compares_with(self, other: "Scored") -> bool:
        return all(map(pa.ChunkedArray.equals, self.on, other.on))


def open_results(
    split: str | None = None, rev: str | None = None, *, stale: bool
) -> tuple[Metrics, list[str]]:
    """The table and its notes. The default split is the report's."""
    with opened(rev=rev) as workspace:
        if split is None and not isinstance(workspace, Revision):
            workspace.require_current([] if stale else [workspace.stages["report"]], WAY_ROUND)
            metrics = read_metrics()
            return metrics, table_notes(metrics)
        workspace.require_current([] if stale else _scoring(workspace), WAY_ROUND)
        run = run_of(workspace, split or workspace.params["report"].split)
        run.check_references(run.rows)
        metrics = metrics_of(run)
        return metrics, sample_notes(metrics)


def open_run(split: str, *, stale: bool) -> Run:
    """Every system that has been scored, in the project in the working folder."""
    workspace = Workspace(for_reading=True)
    # The heat map is the compressor's.
    models = (stage for stage in workspace.stages.values() if stage.title == "compressor")
    made = (
        each for each in [*_scoring(workspace), *models] if Path(each.fill(each.folder)).exists()
    )
    workspace.require_current([] if stale else [workspace.stages["oracle"], *made], WAY_ROUND)
    run = run_of(workspace, split)
    if not run.column("oracle", "id").equals(run.column("tokenize", "id")):
        raise LatsumError("oracle was made from other documents. Run `dvc repro`.")
    run.check_references(run.rows)
    return run


def paired_scores(
    names: Sequence[str], revs: Sequence[str | None], split: str | None, *, stale: bool
) -> tuple[dict[str, Floats], dict[str, Floats], list[str]]:
    """Two systems' scores on each document that both cover, by measure, and notes on them.

    The default split is that of the first one's report.
    """
    found = []
    for name, rev in zip(names, revs, strict=True):
        with opened(rev=rev) as workspace:
            split = split or workspace.params["report"].split
            found.append(scored(workspace, name, split, stale=stale))
    first, second = found
    if not first.compares_with(second):
        raise LatsumError("Those two were scored on different documents or references.")
    if not (shared := first.covered & second.covered).any():
        raise LatsumError(f"No {split} document is covered by {' and by '.join(names)}.")
    notes, columns = [], []
    if not shared.all():
        count = f"{shared.sum():,} of {len(shared):,} {split} documents"
        notes.append(f"Only the {count} that both cover count.")
    for name in (name for name in first.columns if name in second.columns):
        signature, other = (each.signatures.get(name) for each in found)
        if signature != other:
            notes.append(f"{name} is left out: A's is by {signature}, and B's by {other}.")
        elif np.isnan(first.columns[name] - second.columns[name]).all():
            notes.append(f"{name} is left out: no sampled document has it for both.")
        else:
            columns.append(name)
            notes += [f"{name}: {signature}"] if signature else []
    a, b = ({name: each.columns[name][shared] for name in columns} for each in found)
    return a, b, notes


def scored(workspace: Workspace, name: str, split: str, *, stale: bool) -> Scored:
    """A name without `@SEED` stands for the mean of its seeds."""
    row, _, seed = name.partition("@")
    system = row if row in workspace.params.runs else row.partition("_")[0]
    own = (
        each for each in _scoring(workspace) if each.system == system and seed in ("", each.seed)
    )
    workspace.require_current([] if stale else own, WAY_ROUND)
    run = run_of(workspace, split)
    scores, on = run.shared_by(name).row(name), [run.column("tokenize", c) for c in _SCORED_ON]
    run.check_references([row])
    scores = replace(scores, ids=scores.ids and tuple(on[0].to_pylist()))
    columns = {name: values for name, values in scores.columns.items() if is_shown(name)}
    signatures = {name: own.signature for name, own in scores.measures.items()}
    return Scored(scores.f, columns, signatures, on)


def run_of(workspace: Workspace, split: str) -> Run:
    report, params = workspace.stages["report"], workspace.params
    places = {name: workspace.root / report.input_path(name) for name in report.inputs}
    if not places["tokenize"].exists():
        raise LatsumError("There is no data/tokenize. Run `dvc repro` or `dvc pull` first.")
    return Run(places, params.runs, split, params["tokenize"].language, params["score"].metrics)


def _scoring(workspace: Workspace) -> Iterator[Stage]:
    return (stage for stage in workspace.stages.values() if isinstance(stage, Score | MeasureStage))
