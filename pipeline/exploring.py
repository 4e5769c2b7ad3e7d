"""Open a project's tables in pandas. Only what is switched on is read: the rest may be stale."""

import difflib
from pathlib import Path
from typing import TYPE_CHECKING

from latsum.errors import LatsumError
from latsum.pipeline.graph import active_stages
from latsum.pipeline.params import PARAMS_FILE, load_params
from latsum.pipeline.report.run import INPUTS, Run
from latsum.pipeline.runs import Runs
from latsum.pipeline.stage import Stage
from latsum.pipeline.stages.report import Report, ReportParams
from latsum.pipeline.summaries import EVALUATED_SPLITS, PredictStage
from latsum.pipeline.tables import open_table, split_file
from latsum.pipeline.text_params import TextParams

if TYPE_CHECKING:
    import pandas as pd


def load_table(
    stage: str, table: str | None = None, *, project: str | Path = "."
) -> "pd.DataFrame":
    """A stage's table: `load_table("oracle", "train")` or `load_table("rank_latent@2")`.

    A stage is named as DVC names it; without `@SEED`, it is the first seed. `table` is a file's
    name less `.parquet`, such as a split. The default is `test`, or else the stage's only table.
    """
    return _read(_find(stage, _stages(Path(project))), table, Path(project))


def load_sentences(split: str = "test", *, project: str | Path = ".") -> "pd.DataFrame":
    """A row for each sentence: its text, its label, and each extractor's pick and score."""
    import numpy as np
    import pandas as pd

    stages, root = _stages(Path(project)), Path(project)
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
    for label, stage in stages.items() if split in EVALUATED_SPLITS else ():
        is_first_seed = stage is _find(label.partition("@")[0], stages)
        name = stage.system if is_first_seed else f"{stage.system}@{stage.seed}"
        if label.startswith("rank_"):
            columns[f"{name}_score"] = np.concatenate(beside(stage).scores)
        elif isinstance(stage, PredictStage):
            places = np.concatenate(list(beside(stage).picks + starts))
            if len(places):  # an abstractive system has none
                columns[f"{name}_picked"] = np.isin(np.arange(counts.sum()), places)
    return pd.DataFrame(columns)


def open_run(split: str | None = None) -> Run:
    """The project in the working folder. The default split is the report's."""
    params = load_params()
    run = Run(
        {name: Path(place) for name, place in INPUTS.items()},
        dict(params.only(Runs)),
        split or params.only(ReportParams).split,
        params.only(TextParams).language,
    )
    for name in ("tokenize", "oracle"):
        if not run.places[name].exists():
            raise LatsumError(f"There is no {run.places[name]} here. Run `dvc repro` first.")
    ids = run.column("tokenize", "id")
    files = [file for system in run.systems.values() for file in system.tables.values()]
    for file in [split_file(run.places["oracle"], run.split), *files]:
        if not open_table(file).read(["id"])["id"].equals(ids):
            raise LatsumError(f"{file} was made from other documents. Run `dvc repro`.")
    return run


def _stages(project: Path) -> dict[str, Stage]:
    stages = active_stages(load_params(project / PARAMS_FILE).only(Runs))
    return {stage.label: stage for stage in stages if not isinstance(stage, Report)}


def _find(name: str, stages: dict[str, Stage]) -> Stage:
    for label, stage in stages.items():
        if name in (label, label.partition("@")[0]):
            return stage
    close = ", ".join(difflib.get_close_matches(name, stages, n=5, cutoff=0))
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
