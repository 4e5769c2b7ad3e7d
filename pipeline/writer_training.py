"""What the stages that train an abstractive model share."""

from itertools import islice
from typing import TYPE_CHECKING

from pydantic import PositiveInt

from latsum.models.settings import SampleSchedule
from latsum.models.writing.settings import WriterShape
from latsum.pipeline.new_model import WordParams
from latsum.pipeline.training import TrainingStage

if TYPE_CHECKING:
    from latsum.models.writing.examples import Examples
    from latsum.models.writing.writer import Writer


class WriterSchedule(SampleSchedule):
    training_documents: PositiveInt | None = None
    validation_documents: PositiveInt | None = 500


class NewWriterParams(WordParams, WriterShape, WriterSchedule):
    pass


class WriterStage(TrainingStage):
    inputs = {"documents": "data/tokenize"}
    folder = "data/models/{system}/seed-{seed}"

    def examples(self, model: "Writer", params: WriterSchedule) -> tuple["Examples", "Examples"]:
        """The first so many documents for training, and for validation."""
        from latsum.models.writing.examples import Examples

        def first(count: int | None, split: str) -> Examples:
            columns = (
                self.stream("documents", split, name) for name in ("sentences", "references")
            )
            return Examples(model, islice(zip(*columns, strict=True), count))

        training = first(params.training_documents, "train")
        return training, first(params.validation_documents, "validation")
