"""What the stages that train an abstractive model share."""

from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING

from pydantic import PositiveInt

from latsum.models.abstractive.settings import WriterShape
from latsum.models.settings import SampleSchedule
from latsum.pipeline.new_model import WordParams, new_model
from latsum.pipeline.text_params import TextParams
from latsum.pipeline.training import TrainingStage

if TYPE_CHECKING:
    from latsum.models.abstractive.objectives import Examples
    from latsum.models.abstractive.writer import Writer


class WriterSchedule(SampleSchedule):
    training_documents: PositiveInt | None = None
    validation_documents: PositiveInt | None = 500


class NewWriterParams(WordParams, WriterShape, WriterSchedule):
    pass


class WriterStage(TrainingStage):
    inputs = {"documents": "data/tokenize"}
    folder = "data/models/{system}/seed-{seed}"

    def train_new(
        self, kind: type["Writer"], params: NewWriterParams, folder: Path, own_words: float = 0
    ) -> None:
        """From nothing, by likelihood."""
        from latsum.models.abstractive.objectives import Likelihood

        device = self.begin(params)
        model = new_model(kind, params, self.params(TextParams), self.path("documents")).to(device)
        self.fit(model, Likelihood(model, *self.examples(model, params), own_words), params, folder)

    def examples(self, model: "Writer", params: WriterSchedule) -> tuple["Examples", "Examples"]:
        """The first so many documents for training, and for validation."""
        from latsum.models.abstractive.objectives import Examples

        def first(count: int | None, split: str) -> Examples:
            columns = (
                self.stream("documents", split, name) for name in ("sentences", "references")
            )
            return Examples(model, islice(zip(*columns, strict=True), count))

        training = first(params.training_documents, "train")
        return training, first(params.validation_documents, "validation")
