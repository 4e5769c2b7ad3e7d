"""Open a project's tables in pandas. What is stale, or switched off, is refused."""

import difflib
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from latsum.errors import LatsumError
from latsum.pipeline.base.stage import Stage
from latsum.pipeline.base.tables import open_table
from latsum.pipeline.exploring.revisions import opened
from latsum.pipeline.stages.evaluation.measure import MeasureStage
from latsum.pipeline.stages.summaries.predict import EVALUATED_SPLITS, PredictStage
from latsum.pipeline.staleness import Workspace

if TYPE_CHECKING:
    import pandas as pd

_WAY_ROUND = "Or pass stale=True to read it as it is."


def load_table(
    stage: str,
    table: str | None = None,
    *,
    project: str | Path = ".",
    rev: str | None = None,
    stale: bool = False,
) -> "pd.DataFrame":
    """A stage's table: `load_table("oracle", "train")` or `load_table("rank_latent@2")`.

    A stage is named as DVC names it; without `@SEED`, it is the first seed. `table` is a file's
    name less `.parquet`, such as a split. The default is `test`, or else the stage's only table.
    A system's scores have a column for each of `score.metrics` too.
    `rev` is a commit, tag or experiment. A stale table is refused, unless `stale` is true.
    """
    with opened(project, rev) as workspace:
        found = _find(stage, workspace.stages)
        measures = [
            each
            for each in workspace.stages.values()
            if isinstance(each, MeasureStage)
            and found.fill(found.folder) == each.input_path("score")
        ]
        workspace.require_current([] if stale else [found, *measures], _WAY_ROUND)
        scores = _read(found, table, workspace.root)
        for measure in measures:
            _add_columns(scores, _files(measure, workspace.root).get(scores.split[0]))
        return scores


def _add_columns(scores: "pd.DataFrame", measured: Path | None) -> None:
    if measured:
        table = open_table(measured).read().to_pandas()
        for name, own in table[table.system == scores.system[0]].groupby("measure", sort=False):
            scores[name] = scores.id.map(own.set_index("id").value)
            scores.attrs.setdefault("signatures", {})[name] = own.signature.iloc[0]


def load_sentences(
    split: str = "test", *, project: str | Path = ".", rev: str | None = None, stale: bool = False
) -> "pd.DataFrame":
    """A row for each sentence: its text, label and reward, and each extractor's pick and score."""
    import pandas as pd

    with opened(project, rev) as workspace:
        stages = [stage for stage in workspace.stages.values() if _tells_of_sentences(stage, split)]
        workspace.require_current([] if stale else stages, _WAY_ROUND)
        sentences = _Sentences(workspace, split)
        added = (column for stage in stages for column in sentences.columns_from(stage))
        return pd.DataFrame({**sentences.own_columns(), **dict(added)})


def _tells_of_sentences(stage: Stage, split: str) -> bool:
    is_of_a_system = isinstance(stage, PredictStage) or stage.title.startswith("rank_")
    if is_of_a_system or stage.title == "score_outside":
        return split in EVALUATED_SPLITS
    return stage.title in ("oracle", "rewards")


class _Sentences:
    """Spreads tables that have a row for each document over the documents' sentences."""

    def __init__(self, workspace: Workspace, split: str) -> None:
        self.workspace, self.split = workspace, split
        self.documents = _read(workspace.stages["tokenize"], split, workspace.root)
        self.counts = self.documents.sentences.map(len).to_numpy()
        self.starts = self.counts.cumsum() - self.counts

    def own_columns(self) -> dict[str, Any]:
        return {
            "id": self.documents.id.to_numpy().repeat(self.counts),
            "sentence": np.arange(self.counts.sum()) - self.starts.repeat(self.counts),
            "text": np.concatenate(self.documents.originals),
            "tokens": np.concatenate(self.documents.sentences),
        }

    def columns_from(self, stage: Stage) -> Iterator[tuple[str, Any]]:
        is_first_seed = stage is _find(stage.title, self.workspace.stages)
        seed = "" if is_first_seed else f"@{stage.seed}"
        tables = _files(stage, self.workspace.root)
        if stage.title == "oracle":
            yield "label", np.concatenate(self._table(stage).labels)
        elif stage.title == "rewards":
            if is_first_seed and self.split in tables:
                yield from self._reward_terms(self._table(stage))
        elif stage.title == "score_outside":
            for name in (Path(name) for name in tables if Path(name).name == self.split):
                yield from self._picked_outside(f"outside_{name.parent}{seed}", stage, name)
        elif isinstance(stage, PredictStage):
            yield from self._picked(stage.system + seed, self._table(stage).picks)
        elif (scores := self._table(stage).scores).notna().all():  # a function may give none
            yield f"{stage.system}{seed}_score", np.concatenate(scores)

    def _table(self, stage: Stage) -> "pd.DataFrame":
        table = _read(stage, self.split, self.workspace.root)
        whole = ["labels"] if stage.title == "rewards" else ["labels", "scores"]
        sizes = [
            table[name].map(len) for name in whole if name in table and table[name].notna().all()
        ]
        if not table.id.equals(self.documents.id) or any(
            (own != self.counts).any() for own in sizes
        ):
            raise LatsumError(f"{stage.label} was made from other documents. Run `dvc repro`.")
        return table

    def _picked_outside(self, system: str, stage: Stage, name: Path) -> Iterator[tuple[str, Any]]:
        """Missing in the documents that it does not cover."""
        import pandas as pd

        table = _read(stage, name.as_posix(), self.workspace.root)
        if not table.id.isin(self.documents.id).all():
            raise LatsumError(f"{stage.label} was made from other documents. Run `dvc repro`.")
        picks = dict(zip(table.id, table.picks, strict=True))
        unknown = ~self.documents.id.isin(table.id).to_numpy().repeat(self.counts)
        for column, picked in self._picked(system, map(picks.get, self.documents.id)):
            yield column, pd.arrays.BooleanArray(picked, unknown) if unknown.any() else picked

    def _picked(self, system: str, documents: Iterable[Any]) -> Iterator[tuple[str, Any]]:
        rows = zip(documents, self.starts, strict=True)
        places = [start + pick for picks, start in rows if picks is not None for pick in picks]
        if places:  # an abstractive system has none
            yield f"{system}_picked", np.isin(np.arange(self.counts.sum()), places)

    def _reward_terms(self, table: "pd.DataFrame") -> Iterator[tuple[str, Any]]:
        """Equations 4 to 7, for a summary of that sentence alone."""
        scores = [
            matrix[number] if number < len(matrix) else None
            for matrix, count in zip(table.scores, self.counts, strict=True)
            for number in range(count)
        ]
        precision, recall = (
            np.array([np.nan if own is None else reduce(own) for own in scores], float)
            for reduce in (np.max, np.mean)
        )
        alpha = self.workspace.params["latent"].alpha
        yield from [("reward_scores", scores), ("reward_precision", precision)]
        yield from [("reward_recall", recall), ("reward", alpha * precision + (1 - alpha) * recall)]


def _find(name: str, stages: Mapping[str, Stage]) -> Stage:
    with_tables = {label: stage for label, stage in stages.items() if label != "report"}
    for label, stage in with_tables.items():
        if name in (label, stage.title):
            return stage
    close = ", ".join(difflib.get_close_matches(name, with_tables, n=5, cutoff=0))
    raise LatsumError(f"No stage {name!r} with a table is switched on. Some that are: {close}.")


def _files(stage: Stage, project: Path) -> dict[str, Path]:
    folder = project / stage.fill(stage.folder)
    files = {
        file.relative_to(folder).with_suffix("").as_posix(): file
        for file in sorted(folder.rglob("*.parquet"))
    }
    sides = {name: project / stage.side_path(name) for name in stage.side_outputs}
    return files | {name: file for name, file in sides.items() if file.is_file()}


def _read(stage: Stage, table: str | None, project: Path) -> "pd.DataFrame":
    if not (files := _files(stage, project)):
        raise LatsumError(f"The stage {stage.label} has not run. Run `dvc repro` or `dvc pull`.")
    table = table or (next(iter(files)) if len(files) == 1 else "test")
    if table not in files:
        raise LatsumError(f"{stage.label} has no table {table!r}. Name one of: {', '.join(files)}.")
    frame: pd.DataFrame = open_table(files[table]).read().to_pandas()
    return frame
