"""What the stages that train an abstractive model share."""

from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING, ClassVar

from pydantic import PositiveInt

from latsum.models.abstractive.settings import WriterShape
from latsum.models.settings import Schedule
from latsum.pipeline.base.stage import Inputs
from latsum.pipeline.stages.compared.new_model import WordParams, new_model
from latsum.pipeline.stages.corpus.tokenize import Tokenize
from latsum.pipeline.stages.corpus.tokenized import TextParams
from latsum.pipeline.stages.training import TrainingStage

if TYPE_CHECKING:
    from latsum.models.abstractive.objectives import Examples
    from latsum.models.abstractive.writer import Writer


class WriterSchedule(Schedule):
    training_documents: PositiveInt | None = None
    """it uses only the first so many; null for all"""
    validation_documents: PositiveInt | None = 500


class NewWriterParams(WriterSchedule, WriterShape, WordParams):
    pass


class WriterStage(TrainingStage):
    inputs: ClassVar[Inputs] = {"documents": Tokenize}

    def train_new(
        self, kind: type["Writer"], params: NewWriterParams, folder: Path, own_words: float = 0
    ) -> None:
        """From nothing, by likelihood."""
        from latsum.models.abstractive.objectives import Likelihood

        device = self.begin(params)
        model = new_model(kind, params, self.params(TextParams), self.path("documents")).to(device)
        self.fit(
            model,
            Likelihood(model, *self.examples(model, params), own_words),
            params,
            folder,
            is_new=True,
        )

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
