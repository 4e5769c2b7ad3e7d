"""The stage that trains a new `SentenceRanker`. Its params are the section named as its system."""

from pathlib import Path
from typing import TYPE_CHECKING

from pydantic import PositiveInt

from latsum.errors import LatsumError
from latsum.models.settings import RankerShape, SampleSchedule
from latsum.pipeline.extractor_training import ExtractorStage
from latsum.pipeline.new_model import WordParams, new_model
from latsum.pipeline.text_params import TextParams

if TYPE_CHECKING:
    from latsum.models.extractive.ranker import SentenceRanker
    from latsum.models.extractive.validation import RougeValidation
    from latsum.models.nn.batches import Documents
    from latsum.models.nn.training import Objective


class RankerParams(WordParams, RankerShape, SampleSchedule):
    max_sentences: PositiveInt = 50
    validation_sentences: PositiveInt = 3


class TrainRanker(ExtractorStage):
    """The model is the `SentenceRanker` in the module named as the system."""

    name = "{system}"
    sections = {"{system}": RankerParams, "tokenize": TextParams}
    inputs = {"documents": "data/tokenize", "oracle": "data/oracle"}
    modules = ("latsum.models.compared.{system}",)
    folder = "data/models/{system}/seed-{seed}"

    def produce(self, folder: Path) -> None:
        from latsum.models.catalog import model_class
        from latsum.models.extractive.ranker import SentenceRanker

        params = self.params(self.sections["{system}"])
        kind = model_class(self.system, SentenceRanker)
        assert isinstance(params, RankerParams)
        if kind is None:
            raise LatsumError(
                f"models/{self.system}.py needs a SentenceRanker whose architecture is that name."
            )
        device = self.begin(params)
        model = new_model(kind, params, self.params(TextParams), self.path("documents")).to(device)
        limits = [params.max_sentences for _ in self.stream("documents", "train", "id")]
        documents = self.training_documents(model, limits)
        validate = self.rouge_validation(model, params.validation_sentences)
        self.fit(model, self.objective(model, documents, validate), params, folder)

    def objective(
        self, model: "SentenceRanker", documents: "Documents", validate: "RougeValidation"
    ) -> "Objective":
        from latsum.models.extractive.ranker import LabelLikelihood

        return LabelLikelihood(model, documents, self.oracle_labels(documents), validate)
