"""Open a project's results. What is stale, or switched off, is refused."""

import difflib
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import TYPE_CHECKING

from latsum.errors import LatsumError
from latsum.pipeline.base.stage import Stage
from latsum.pipeline.base.tables import open_table
from latsum.pipeline.report.metrics import Metrics, read_metrics
from latsum.pipeline.report.run import Run
from latsum.pipeline.stages.evaluation.score import Score
from latsum.pipeline.stages.summaries.predict import EVALUATED_SPLITS, PredictStage
from latsum.pipeline.staleness import Workspace
from latsum.rouge.scores import Floats

if TYPE_CHECKING:
    import pandas as pd

_OPTION, _ARGUMENT = (
    "Or add --stale to read it as it is.",
    "Or pass stale=True to read it as it is.",
)


def load_table(
    stage: str, table: str | None = None, *, project: str | Path = ".", stale: bool = False
) -> "pd.DataFrame":
    """A stage's table: `load_table("oracle", "train")` or `load_table("rank_latent@2")`.

    A stage is named as DVC names it; without `@SEED`, it is the first seed. `table` is a file's
    name less `.parquet`, such as a split. The default is `test`, or else the stage's only table.
    A table that `dvc repro` might change is refused, unless `stale` is true.
    """
    workspace = Workspace(Path(project), for_reading=True)
    found = _find(stage, workspace.stages)
    workspace.require_current([] if stale else [found], _ARGUMENT)
    return _read(found, table, workspace.root)


def load_sentences(
    split: str = "test", *, project: str | Path = ".", stale: bool = False
) -> "pd.DataFrame":
    """A row for each sentence: its text, its label, and each extractor's pick and score."""
    import numpy as np
    import pandas as pd

    workspace, root = Workspace(Path(project), for_reading=True), Path(project)
    stages = workspace.stages
    systems = {
        label: stage
        for label, stage in (stages.items() if split in EVALUATED_SPLITS else ())
        if label.startswith("rank_") or isinstance(stage, PredictStage)
    }
    workspace.require_current([] if stale else [stages["oracle"], *systems.values()], _ARGUMENT)
    documents = _read(stages["tokenize"], split, root)
    counts = documents.sentences.map(len).to_numpy()
    starts = counts.cumsum() - counts
    columns = {
        "id": documents.id.to_numpy().repeat(counts),
        "sentence": np.arange(counts.sum()) - starts.repeat(counts),
        "text": np.concatenate(documents.originals),
        "tokens": np.concatenate(documents.sentences),
    }

    def beside(stage: Stage) -> "pd.DataFrame":
        table = _read(stage, split, root)
        sizes = [table[name].map(len) for name in ("labels", "scores") if name in table]
        if not table.id.equals(documents.id) or any((each != counts).any() for each in sizes):
            raise LatsumError(f"{stage.label} was made from other documents. Run `dvc repro`.")
        return table

    columns["label"] = np.concatenate(beside(stages["oracle"]).labels)
    for label, stage in systems.items():
        is_first_seed = stage is _find(label.partition("@")[0], stages)
        name = stage.system if is_first_seed else f"{stage.system}@{stage.seed}"
        if label.startswith("rank_"):
            columns[f"{name}_score"] = np.concatenate(beside(stage).scores)
        else:
            places = np.concatenate(list(beside(stage).picks + starts))
            if len(places):  # an abstractive system has none
                columns[f"{name}_picked"] = np.isin(np.arange(counts.sum()), places)
    return pd.DataFrame(columns)


def open_metrics(*, stale: bool) -> Metrics:
    workspace = Workspace(for_reading=True)
    workspace.require_current([] if stale else [workspace.stages["report"]], _OPTION)
    return read_metrics()


def open_run(split: str, *, stale: bool) -> Run:
    """Every system that has been scored, in the project in the working folder."""
    workspace = Workspace(for_reading=True)
    oracle = workspace.stages["oracle"]
    scored = [stage for stage in _scoring(workspace) if Path(stage.fill(stage.folder)).exists()]
    # The heat map is the compressor's.
    models = (stage for stage in workspace.stages.values() if stage.title == "compressor")
    read = [
        oracle,
        *scored,
        *(stage for stage in models if Path(stage.fill(stage.folder)).exists()),
    ]
    workspace.require_current([] if stale else read, _OPTION)
    run = _run(workspace, split)
    if not run.column("oracle", "id").equals(run.column("tokenize", "id")):
        raise LatsumError("oracle was made from other documents. Run `dvc repro`.")
    run.check_references(run.systems)
    return run


def document_scores(names: Iterable[str], *, stale: bool) -> list[Floats]:
    """Each document's F1s on the report's split. A name without a seed is the mean of its seeds."""
    workspace = Workspace(for_reading=True)
    run = _run(workspace, workspace.params["report"].split)
    found = []
    for name in names:
        row, _, seed = name.partition("@")
        system = row if row in workspace.params.runs else "outside"
        stages = [each for each in _scoring(workspace) if each.system == system]
        stages = [each for each in stages if seed in ("", each.seed)]
        workspace.require_current([] if stale else stages, _OPTION)
        if not stages or row not in run.systems:
            raise LatsumError(
                f"{name} is neither a file nor a system with {run.split} scores. "
                f"Those are: {', '.join(run.systems) or 'none, until `dvc repro` has run'}."
            )
        run.check_references([row])
        scores = run.systems[row]
        found.append(scores.f_by_seed[list(scores.tables).index(int(seed))] if seed else scores.f)
    return found


def _run(workspace: Workspace, split: str) -> Run:
    report, params = workspace.stages["report"], workspace.params
    places = {name: Path(report.input_path(name)) for name in report.inputs}
    if not places["tokenize"].exists():
        raise LatsumError(f"There is no {places['tokenize']} here. Run `dvc repro` first.")
    return Run(places, params.runs, split, params["tokenize"].language)


def _scoring(workspace: Workspace) -> list[Stage]:
    return [stage for stage in workspace.stages.values() if isinstance(stage, Score)]


def _find(name: str, stages: Mapping[str, Stage]) -> Stage:
    with_tables = {label: stage for label, stage in stages.items() if label != "report"}
    for label, stage in with_tables.items():
        if name in (label, stage.title):
            return stage
    close = ", ".join(difflib.get_close_matches(name, with_tables, n=5, cutoff=0))
    raise LatsumError(f"No stage {name!r} with a table is switched on. Some that are: {close}.")


def _read(stage: Stage, table: str | None, project: Path) -> "pd.DataFrame":
    folder = project / stage.fill(stage.folder)
    files = {
        file.relative_to(folder).with_suffix("").as_posix(): file
        for file in sorted(folder.rglob("*.parquet"))
    }
    if not files:
        raise LatsumError(f"The stage {stage.label} has not run. Run `dvc repro` or `dvc pull`.")
    table = table or (next(iter(files)) if len(files) == 1 else "test")
    if table not in files:
        raise LatsumError(f"{stage.label} has no table {table!r}. Name one of: {', '.join(files)}.")
    frame: pd.DataFrame = open_table(files[table]).read().to_pandas()
    return frame
