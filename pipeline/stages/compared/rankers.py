"""Train a new `SentenceRanker`. Its params are the section named as its system."""

from pathlib import Path
from typing import TYPE_CHECKING

from pydantic import PositiveInt

from latsum.models.settings import Convolutions, RankerShape, Schedule
from latsum.pipeline.stages.compared.new_model import WordParams, new_model
from latsum.pipeline.stages.corpus.oracle import Oracle
from latsum.pipeline.stages.corpus.tokenize import Tokenize
from latsum.pipeline.stages.corpus.tokenized import TextParams
from latsum.pipeline.stages.ranker_training import ExtractorStage

if TYPE_CHECKING:
    from latsum.models.extractive.ranker import SentenceRanker
    from latsum.models.extractive.validation import RougeValidation
    from latsum.models.nn.batches import Documents
    from latsum.models.nn.training import Objective


class RankerParams(Schedule, RankerShape, WordParams):
    max_sentences: PositiveInt = 50
    validation_sentences: PositiveInt = 3


class TrainRanker(ExtractorStage):
    name = "{system}"
    sections = {"{system}": RankerParams, "tokenize": TextParams}
    inputs = {"documents": Tokenize, "oracle": Oracle}
    takes_architecture = True

    def produce(self, folder: Path) -> None:
        from latsum.models.extractive.ranker import SentenceRanker

        params = self.params(self.sections["{system}"])
        assert isinstance(params, RankerParams)
        kind = self.model_class(SentenceRanker)
        device = self.begin(params)
        model = new_model(kind, params, self.params(TextParams), self.path("documents")).to(device)
        limits = [params.max_sentences for _ in self.stream("documents", "train", "id")]
        documents = self.training_documents(model, limits)
        validate = self.rouge_validation(model, params.validation_sentences)
        self.fit(model, self.objective(model, documents, validate), params, folder, is_new=True)

    def objective(
        self, model: "SentenceRanker", documents: "Documents", validate: "RougeValidation"
    ) -> "Objective":
        from latsum.models.extractive.ranker import LabelLikelihood

        return LabelLikelihood(model, documents, self.oracle_labels(documents), validate)


class ConvolutionalParams(RankerParams, Convolutions):
    pass


class TrainConvolutional(TrainRanker):
    sections = {**TrainRanker.sections, "{system}": ConvolutionalParams}
