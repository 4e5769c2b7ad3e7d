"""EXPECT's stages: train it, store its forecasts, and pick the best expected ROUGE."""

import logging
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Literal

from pydantic import PositiveFloat, PositiveInt

from latsum.errors import LatsumError
from latsum.models.expect.settings import Behaviour, ExpectSettings, Shape
from latsum.models.extractive.choosing import Document
from latsum.models.settings import Betas, Optimizer, Schedule
from latsum.models.shipped import SHIPPED, SHIPPED_FILES
from latsum.pipeline.base.shards import Shard, ShardedStage
from latsum.pipeline.base.tables import Row
from latsum.pipeline.stages.corpus.oracle import Oracle
from latsum.pipeline.stages.corpus.tokenize import Tokenize
from latsum.pipeline.stages.corpus.tokenized import DOCUMENT_COLUMNS, TextParams
from latsum.pipeline.stages.summaries.length import Picker, SizedStage
from latsum.pipeline.stages.summaries.params import BlockingParams
from latsum.pipeline.stages.summaries.predict import EVALUATED_SPLITS, RANK_SCHEMA
from latsum.pipeline.stages.training import TrainingStage

if TYPE_CHECKING:
    from latsum.models.expect.model import Expect
    from latsum.models.expect.objective import Example

logger = logging.getLogger(__name__)


class ExpectParams(Schedule, Behaviour, Shape):
    """EXPECT"""

    start_from: Literal["shipped"] | None = None
    """or shipped, which helps most on a little English news"""
    vocabulary_size: PositiveInt = 20_000
    min_count: PositiveInt = 2
    max_sentences: PositiveInt = 80
    """of a document, in training; summarizing reads them all"""
    optimizer: Optimizer = "muon"
    lr: PositiveFloat = 0.005
    lr_decay: bool = True
    betas: Betas = [0.9, 0.99]
    clip_norm: PositiveFloat = 1.0


class TrainExpect(TrainingStage):
    name = "expect"
    sections = {"expect": ExpectParams, "tokenize": TextParams}
    inputs = {"documents": Tokenize, "oracle": Oracle}
    package_files = SHIPPED_FILES

    def produce(self, folder: Path) -> None:
        from latsum.models.expect.objective import DecodedValidation, ForecastLikelihood, adapt

        params = self.params(ExpectParams)
        device = self.begin(params)
        model = self._model(params)
        examples = list(self._examples(model, params.max_sentences))
        adapt(model, examples, vectors=params.start_from is None)
        model.to(device)

        *columns, references = (
            self.stream("documents", "validation", column)
            for column in (*DOCUMENT_COLUMNS, "references")
        )
        documents = list(map(Document.of, *columns))
        validate = DecodedValidation(model, documents, list(references))
        self.fit(
            model,
            ForecastLikelihood(model, examples, validate),
            params,
            folder,
            is_new=not params.start_from,
        )

    def _model(self, params: ExpectParams) -> "Expect":
        from latsum.models.expect.model import Expect
        from latsum.models.expect.objective import StemCounts, extended_model, new_model

        text = self.params(TextParams)
        settings = ExpectSettings(
            **params.part(Shape),
            **params.part(Behaviour),
            **text.part(TextParams),
        )
        corpus = StemCounts(self.stream("documents", "train", "sentences"), text.language)
        if params.start_from is None:
            return new_model(corpus, params.vocabulary_size, params.min_count, settings)

        shipped = Expect.load(SHIPPED)
        if (shape := shipped.settings.part(Shape)) != params.part(Shape):
            needed = " and ".join(f"expect.{key}: {value}" for key, value in shape.items())
            raise LatsumError(f"The shipped model needs {needed}. Or set expect.start_from: null.")
        model = extended_model(shipped, corpus, params.vocabulary_size, params.min_count, settings)
        added = len(model.vocabulary) - len(shipped.vocabulary)
        logger.info("Starting from the shipped model, with %d new stems.", added)
        return model

    def _examples(self, model: "Expect", max_sentences: int) -> Iterator["Example"]:
        from latsum.models.expect.objective import Example

        picks = cut = 0
        for sentences, references, labels in zip(
            self.stream("documents", "train", "sentences"),
            self.stream("documents", "train", "references"),
            self.stream("oracle", "train", "labels"),
            strict=True,
        ):
            picks, cut = picks + sum(labels), cut + sum(labels[max_sentences:])
            yield Example.of(model.lexicon, sentences[:max_sentences], references, labels)
        logger.info("%d of %d oracle sentences lie past expect.max_sentences.", cut, picks)


class RankExpect(ShardedStage):
    name = "rank_expect"
    inputs = {"documents": Tokenize, "model": TrainExpect}
    folder = "data/rank/expect/seed-{seed}"
    splits = EVALUATED_SPLITS
    schema = RANK_SCHEMA

    def rows(self, shard: Shard) -> Iterator[Row]:
        from latsum.models.expect.model import Expect
        from latsum.models.nn.devices import prepare_device

        model = Expect.load(self.path("model")).to(prepare_device(self.device, threads=1))
        ids, documents = shard.read("documents", "id", "sentences")
        forecasts = model.forecast(list(map(model.lexicon.encode, documents)))
        for id_, sentences, forecast in zip(ids, documents, forecasts, strict=True):
            words = model.expected_words(sentences, forecast)
            yield {
                "id": id_,
                "best_sentence": sentences[forecast.sentences.argmax()],
                "scores": forecast.sentences.tolist(),
                "words": list(words),
                "probabilities": list(words.values()),
                "expected_length": forecast.reference_words,
            }


class PredictExpect(SizedStage):
    sections = {"predict": BlockingParams}
    inputs = {"documents": Tokenize, "model": TrainExpect}

    def picker(self, shard: Shard, rows: slice, documents: Sequence[Document]) -> Picker:
        from latsum.models.expect.model import Expect
        from latsum.models.nn.devices import prepare_device

        model = Expect.load(self.path("model")).to(prepare_device(self.device, threads=1))
        model.trigram_blocking = self.params(BlockingParams).trigram_blocking
        return model.picker(documents)
