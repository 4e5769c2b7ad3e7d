"""Train EXPECT, from nothing or from the shipped model."""

import logging
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Literal

from pydantic import PositiveFloat, PositiveInt

from latsum.errors import LatsumError
from latsum.models.expect.settings import Behaviour, ExpectSettings, Shape
from latsum.models.settings import Betas, Optimizer, Schedule
from latsum.models.shipped import SHIPPED, SHIPPED_FILES
from latsum.pipeline.text_params import TextParams
from latsum.pipeline.training import TrainingStage

if TYPE_CHECKING:
    from latsum.models.expect.model import Expect
    from latsum.models.expect.objective import Example

logger = logging.getLogger(__name__)


class ExpectParams(Shape, Behaviour, Schedule):
    """Every key has a default, since older projects have no such section."""

    start_from: Literal["shipped"] | None = None
    vocabulary_size: PositiveInt = 20_000
    min_count: PositiveInt = 2
    max_sentences: PositiveInt = 80
    epochs: PositiveInt = 4
    batch_size: PositiveInt = 8
    optimizer: Optimizer = "muon"
    lr: PositiveFloat = 0.005
    lr_decay: bool = True
    betas: Betas = [0.9, 0.99]
    clip_norm: PositiveFloat = 1.0
    validations_per_epoch: PositiveInt = 1
    train_embeddings: bool = True
    threads: PositiveInt = 1


class TrainExpect(TrainingStage):
    name = "expect"
    sections = {"expect": ExpectParams, "tokenize": TextParams}
    inputs = {"documents": "data/tokenize", "oracle": "data/oracle"}
    package_files = SHIPPED_FILES
    folder = "data/models/expect/seed-{seed}"

    def produce(self, folder: Path) -> None:
        from latsum.models.expect.objective import DecodedValidation, ForecastLikelihood, adapt
        from latsum.models.extractive.choosing import Document

        params = self.params(ExpectParams)
        device = self.begin(params)
        model = self._model(params)
        examples = list(self._examples(model, params.max_sentences))
        adapt(model, examples, vectors=params.start_from is None)
        model.to(device)

        sentences, originals, references = (
            self.stream("documents", "validation", column)
            for column in ("sentences", "originals", "references")
        )
        documents = list(map(Document.of, sentences, originals))
        validate = DecodedValidation(model, documents, list(references))
        self.fit(model, ForecastLikelihood(model, examples, validate), params, folder)

    def _model(self, params: ExpectParams) -> "Expect":
        from latsum.models.expect.model import Expect
        from latsum.models.expect.objective import StemCounts, extended_model, new_model

        text = self.params(TextParams)
        settings = ExpectSettings(
            **params.part(Shape),
            **params.part(Behaviour),
            language=text.language,
            sentence_per_line=text.sentence_per_line,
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
