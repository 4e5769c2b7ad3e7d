"""Train a torch model that reads text, and rank sentences with it."""

import inspect
import math
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Any

import pyarrow as pa
from pydantic import PositiveInt

from latsum.importing import check_call
from latsum.models.settings import Schedule
from latsum.pipeline.base.imported import ImportedParams
from latsum.pipeline.base.shards import Shard, ShardedStage
from latsum.pipeline.base.tables import Row, open_table, split_file
from latsum.pipeline.stages.corpus.oracle import Oracle
from latsum.pipeline.stages.corpus.tokenize import Tokenize
from latsum.pipeline.stages.corpus.tokenized import DOCUMENT_COLUMNS, TextParams
from latsum.pipeline.stages.summaries.predict import EVALUATED_SPLITS, RANK_SCHEMA
from latsum.pipeline.stages.training import TrainingStage
from latsum.pipeline.users_code import load_for

if TYPE_CHECKING:
    from latsum.models.extractive.text_ranker import TextRanker


class LoopParams(Schedule):
    """The keys that latsum's training reads. The others are the model's own."""

    max_sentences: PositiveInt | None = None
    """of a document, in training; summarizing reads them all"""
    training_documents: PositiveInt | None = None
    """at most so many, from all through the split; null for all"""
    validation_documents: PositiveInt | None = 500
    """those whose ROUGE picks the weights; null for all"""
    validation_sentences: PositiveInt = 3
    """the length of their summaries"""


class ModelParams(ImportedParams, LoopParams):
    model_config = ImportedParams.model_config


class TrainImported(TrainingStage):
    name = "{system}"
    sections = {"{system}": ModelParams, "tokenize": TextParams}
    inputs = {"documents": Tokenize, "oracle": Oracle}

    def check_imported(self, found: Any, params: ImportedParams) -> None:
        from latsum.models.extractive.text_ranker import check_network

        check_network(found, params.target)
        check_call(found, 0, _options(found, params), self.system)

    def network(self, params: Any) -> tuple[Any, str, dict[str, Any]]:
        """Its class, that class's name, and its keyword arguments."""
        kind = load_for(self, self.system)
        self.check_imported(kind, params)
        return kind, params.target, _options(kind, params)

    def produce(self, folder: Path) -> None:
        from latsum.models.extractive.text_ranker import TextRanker, TextRankerSettings
        from latsum.models.extractive.text_training import TextObjective

        params, text = self.params(self.sections["{system}"]), self.params(TextParams)
        assert isinstance(params, LoopParams)
        kind, target, options = self.network(params)
        device = self.begin(params)
        settings = TextRankerSettings(
            target=target, options=options, batch_size=params.batch_size, **text.part(TextParams)
        )
        model = TextRanker.new(kind, settings)
        model.network.to(device)
        training = self._documents("train", params.training_documents)
        validation = self._documents("validation", params.validation_documents)
        objective = TextObjective(
            model,
            training,
            validation,
            max_sentences=params.max_sentences,
            summary_sentences=params.validation_sentences,
            train_embeddings=params.train_embeddings,
        )
        self.fit(model, objective, params, folder, is_new=True)

    def _documents(self, split: str, most: int | None) -> pa.Table:
        """Evenly spaced, since a corpus is often sorted by its source or date."""
        texts, oracle = (
            open_table(split_file(self.path(name), split)) for name in ("documents", "oracle")
        )
        total = texts.metadata.num_rows
        share, parts, seen = min(most or total, total), [], 0
        for shard in range(texts.num_row_groups):
            part = texts.read_row_group(shard, ["id", *DOCUMENT_COLUMNS, "references"])
            part = part.append_column("labels", oracle.read_row_group(shard, ["labels"])[0])
            first, last = (math.ceil(row * share / total) for row in (seen, seen + len(part)))
            rows = [number * total // share - seen for number in range(first, last)]
            parts.append(part.take(pa.array(rows, pa.int64())))
            seen += len(part)
        return pa.concat_tables(parts)


def _options(kind: Any, params: ImportedParams) -> dict[str, Any]:
    """A model that names a key of the training, such as `max_sentences`, is given it too."""
    named = inspect.signature(kind).parameters
    return {
        key: value for key, value in params.model_dump().items() if key in named
    } | params.options


class RankImported(ShardedStage):
    name = "rank_{system}"
    sections = {"{system}": ModelParams}
    inputs = {"documents": Tokenize, "model": TrainingStage}
    folder = "data/rank/{system}/seed-{seed}"
    splits = EVALUATED_SPLITS
    schema = RANK_SCHEMA

    def network_class(self) -> Any:
        return load_for(self, self.system)

    def model(self) -> "TextRanker":
        from latsum.models.extractive.text_ranker import TextRanker

        return TextRanker.load(self.path("model"), self.network_class())

    def rows(self, shard: Shard) -> Iterator[Row]:
        from latsum.models.extractive.text_ranker import Example
        from latsum.models.nn.devices import prepare_device

        device = prepare_device(self.device, threads=1)
        model = self.model()
        model.network.to(device)
        ids, documents, originals = shard.read("documents", "id", "sentences", "originals")
        names = (f"the {shard.split} document {id_!r}" for id_ in ids)
        found = model.scores(list(map(Example, names, originals, documents)))
        for id_, sentences, scores in zip(ids, documents, found, strict=True):
            yield {"id": id_, "best_sentence": sentences[scores.argmax()], "scores": scores}
