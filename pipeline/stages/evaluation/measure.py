"""A measure other than ROUGE on a system's summaries: one of latsum's, or the user's own."""

import math
from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property, lru_cache
from numbers import Real
from pathlib import Path
from typing import TYPE_CHECKING, Any

import luigi
import pyarrow as pa

from latsum.errors import LatsumError
from latsum.importing import check_call, seed_generators, users_fault
from latsum.measures.catalogue import CATALOGUE, Choice
from latsum.pipeline.base.files import is_path, md5
from latsum.pipeline.base.imported import ImportedParams
from latsum.pipeline.base.shards import Shard, ShardedStage
from latsum.pipeline.base.tables import Row, open_table, split_file, stream_column
from latsum.pipeline.stages.corpus.tokenize import Tokenize
from latsum.pipeline.stages.corpus.tokenized import LanguageParams
from latsum.pipeline.stages.evaluation.measure_params import MODEL_SECTIONS, SampleParams
from latsum.pipeline.stages.evaluation.score import Score
from latsum.pipeline.stages.summaries.predict import EVALUATED_SPLITS
from latsum.pipeline.users_code import load_for
from latsum.section import Section

if TYPE_CHECKING:
    from latsum.measures.measure import Measure, Texts

# A measure may take seconds for a document, so its shards are far smaller than the corpus's.
_MOST_SHARDS, _SMALLEST_SHARD = 50, 25

# The values of each column, and the signature.
Measured = tuple[Mapping[str, Sequence[float]], str]


class MeasureStage(ShardedStage):
    """It runs for each seed of a system and each name in `score.metrics`."""

    name = "measure_{system}"
    inputs = {"documents": Tokenize, "score": Score}
    folder = "data/measures/{metric}/{system}/seed-{seed}"
    splits = EVALUATED_SPLITS
    # A row for each value, so that `data/measures` reads as one table.
    schema = pa.schema(
        {
            "id": pa.string(),
            "measure": pa.string(),
            "value": pa.float64(),
            "signature": pa.string(),
            "system": pa.string(),
        }
    )

    metric = luigi.StrParameter(default="")

    def fill(self, template: str) -> str:
        return template.format(system=self.system, seed=self.seed, metric=self.metric)

    @property
    def title(self) -> str:
        """Each measure has a digest of its own."""
        return self.entry + (f"@{self.metric}" if self.metric else "")

    @property
    def label(self) -> str:
        """As DVC names a stage of a matrix."""
        return f"{self.title}-{self.seed}"

    def named_code(self) -> str | None:
        return CATALOGUE[self.metric].code if self.metric in CATALOGUE else None

    @property
    def _is_users(self) -> bool:
        return bool(self.metric) and self.metric not in CATALOGUE

    def section_types(self) -> dict[str, type[Section]]:
        if self._is_users:
            return {"score": SampleParams, self.metric: ImportedParams}
        own = {name: kind for name, kind in MODEL_SECTIONS.items() if name == self.metric}
        return {"score": SampleParams, "tokenize": LanguageParams, **own}

    def watched_paths(self, declared: Mapping[str, Mapping[str, Any]]) -> dict[str, str]:
        model = declared[self.metric]["model"] if self.metric in MODEL_SECTIONS else None
        if model and is_path(model):
            return {model: f"{self.metric}.model"}
        return super().watched_paths(declared)

    def check_imported(self, found: Any, params: ImportedParams) -> None:
        check_call(found, 3, params.options, self.metric)

    def labelled(self, table: pa.Table, split: str, row: str = "") -> pa.Table:
        """Its rows name their own system, since the outside ones share a table."""
        labelled = super().labelled(table.drop_columns("system"), split)
        return labelled.set_column(labelled.column_names.index("system"), "system", table["system"])

    def shard_count(self, split: str) -> int:
        return len(self._shards[split])

    def rows(self, shard: Shard) -> Iterator[Row]:
        row, ids = self._shards[shard.split][shard.index]
        measure = self._by_the_user if self._is_users else self._by_catalogue
        columns, signature = measure(self._texts(shard.split, row, ids), shard.split)
        about = {"signature": signature, "system": "_".join([self.system, *row.parts])}
        for name, values in columns.items():
            for id_, value in zip(ids, values, strict=True):
                yield {"id": id_, "measure": name, "value": value, **about}

    @cached_property
    def _shards(self) -> dict[str, list[tuple[Path, list[str]]]]:
        """Each one's documents, and the folder of their row within the system's scores."""
        params, scores = self.params(SampleParams), self.path("score")
        shards: dict[str, list[tuple[Path, list[str]]]] = {split: [] for split in self.splits}
        for split in self.splits:
            wanted = sampled(list(self.stream("documents", split, "id")), params)
            size = max(_SMALLEST_SHARD, math.ceil(len(wanted) / _MOST_SHARDS))
            for file in sorted(scores.rglob(split_file(scores, split).name)):
                ids = [id_ for id_ in stream_column(file, "id") if id_ in wanted]
                parts = (ids[start : start + size] for start in range(0, len(ids), size))
                shards[split] += [(file.parent.relative_to(scores), part) for part in parts]
        return shards

    def _texts(self, split: str, row: Path, ids: list[str]) -> "Texts":
        from latsum.measures.measure import Texts

        scores, documents = (
            split_file(folder, split)
            for folder in (self.path("score") / row, self.path("documents"))
        )
        summaries, references = (_cells(scores, ids, name) for name in ("summary", "references"))
        if not (self._is_users or CATALOGUE[self.metric].reads_documents):
            return Texts(ids, summaries, references)
        return Texts(
            ids, summaries, references, [*map("\n".join, _cells(documents, ids, "sentences"))]
        )

    def _by_catalogue(self, texts: "Texts", split: str) -> Measured:
        kind = MODEL_SECTIONS.get(self.metric)
        model = self.params(kind).model if kind else None
        if model and Path(model).exists() and not is_path(model):
            raise LatsumError(f"{self.metric}.model names a folder. Write it as ./{model}")
        choice = Choice(self.metric, self.params(kind).choice if kind else "")
        language = self.params(LanguageParams).language
        measure = _loaded(choice, language, self.device, self.launch_file)
        columns = {name: own.round(3).tolist() for name, own in measure.score(texts).items()}
        return columns, measure.signature

    def _by_the_user(self, texts: "Texts", split: str) -> Measured:
        params, function = self.params(ImportedParams), load_for(self, self.metric)
        self.check_imported(function, params)
        values = []
        for id_, *given in zip(
            texts.ids, texts.summaries, texts.references, texts.documents or [], strict=True
        ):
            # By the document, so that neither a crash nor another worker changes a value.
            seed_generators(int(_hash(id_)[:8], 16))
            with users_fault(f"{params.target} failed on the {split} document {id_!r}"):
                values.append(_number(function(*given, **params.options)))
        # Other text may be a prompt or a key, and tables are passed around.
        shown = (
            f"|{key}:{value}"
            for key, value in params.options.items()
            if isinstance(value, Real) or (key == "model" and isinstance(value, str))
        )
        recipe = self.launch.recipe
        version = _hash(repr([recipe.users_code, sorted(params.options.items()), recipe.sources]))
        return {self.metric: values}, f"{params.target}{''.join(shown)}|version:{version[:8]}"


def sampled(ids: Sequence[str], params: SampleParams) -> set[str]:
    """The same for every system and measure. A larger sample holds a smaller one."""
    return set(sorted(ids, key=lambda id_: _hash(f"{params.sample_seed} {id_}"))[: params.sample])


def _hash(text: str) -> str:
    return md5(text.encode()).hexdigest()


def _cells(file: Path, ids: list[str], column: str) -> list[Any]:
    """From the row groups that hold those documents, which are in the table's order."""
    import pyarrow.compute as pc

    table, cells = open_table(file), []
    for group in range(table.num_row_groups):
        is_wanted = pc.is_in(table.read_row_group(group, ["id"])["id"], pa.array(ids))
        if pc.any(is_wanted).as_py():
            cells += table.read_row_group(group, [column])[column].filter(is_wanted).to_pylist()
    return cells


@lru_cache(maxsize=1)
def _loaded(choice: Choice, language: str, device: str, launch_file: str) -> "Measure":
    """Once for a stage's shards, and not for the next stage, by when a folder may have changed."""
    return choice.load(language, device)


def _number(answer: Any) -> float:
    value = answer.tolist() if hasattr(answer, "tolist") else answer  # from NumPy or torch
    if not (isinstance(value, Real) and math.isfinite(value)):
        raise LatsumError(f"it returned {answer!r:.60}. It should return one finite number.")
    return float(value)
