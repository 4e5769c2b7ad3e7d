"""Train LATENT: start from EXTRACT, and maximise the expected reward. Its control has no reward."""

from collections.abc import Callable, Mapping
from pathlib import Path
from typing import TYPE_CHECKING, ClassVar, Literal

from pydantic import Field, NonNegativeFloat, PositiveFloat, PositiveInt

from latsum.models.paper.settings import ExtractorBehaviour, Feedback, Reinforcement, RewardMix
from latsum.models.settings import Optimizer, Rate, Schedule
from latsum.pipeline.stages.corpus.oracle import Oracle
from latsum.pipeline.stages.corpus.tokenize import Tokenize
from latsum.pipeline.stages.paper.extractor import TrainExtractor, marginal_folder
from latsum.pipeline.stages.paper.rewards import Rewards
from latsum.pipeline.stages.ranker_training import ExtractorStage
from latsum.section import Section

if TYPE_CHECKING:
    from latsum.models.extractive.sentence_encoders import RankerInput
    from latsum.models.nn.training import Objective
    from latsum.models.paper.extract import Extractor
    from latsum.models.paper.reward import ScoreMatrices


class FineTuning(Schedule, ExtractorBehaviour, RewardMix):
    """What LATENT and its control share. The control's reward is only measured."""

    epochs: PositiveInt = 40
    optimizer: Optimizer = "sgd"
    lr: PositiveFloat = 0.3
    validation_sentences: PositiveInt = 3
    start_from: Literal["extract", "extract_marginal"] = "extract"
    """extract, or extract_marginal, which has often trained for longer"""
    train_sentence_encoder: bool = False
    """false is several times as fast, and holds each sentence's vector in memory"""


class LatentParams(FineTuning, Reinforcement):
    """LATENT, and its control"""


class TunedParams(LatentParams):
    """LATENT again, by our own recipe. On news it has not beaten extract_marginal."""

    alpha: float = Field(0.8, ge=0, le=1)
    samples: PositiveInt = 8
    baseline: Literal["learned", "other_samples"] = "other_samples"
    standardize: bool = True
    label_weight: NonNegativeFloat = 0.5
    dropout: Rate = 0.2
    word_dropout: Rate = 0.1
    feedback: Feedback = "marginal"
    epochs: PositiveInt = 5
    optimizer: Optimizer = "adam"
    lr: PositiveFloat = 0.001
    lr_decay: bool = True
    start_from: Literal["extract", "extract_marginal"] = "extract_marginal"
    train_sentence_encoder: bool = True


class TrainLatent(ExtractorStage):
    name = "{system}"
    sections: ClassVar[Mapping[str, type[Section]]] = {"{system}": LatentParams}
    inputs = {
        "documents": Tokenize,
        "oracle": Oracle,
        "extractor": TrainExtractor,
        "rewards": Rewards,
    }

    def produce(self, folder: Path) -> None:
        from latsum.models.extractive.sentence_encoders import SentenceVectors
        from latsum.models.paper.extract import Extractor
        from latsum.models.paper.reward import ScoreMatrices
        from latsum.models.paper.validation import RewardValidation

        (section,) = self.sections.values()
        params, start = self.params(section), self.path("extractor")
        assert isinstance(params, FineTuning)
        if params.start_from == "extract_marginal":
            start = marginal_folder(start)
        device = self.begin(params)
        model = Extractor.load(start, **params.part(ExtractorBehaviour)).to(device)
        scores, held_out_scores = (
            ScoreMatrices(self.stream("rewards", split, "scores"))
            for split in ("train", "validation")
        )

        rouge = self.rouge_validation(model, params.validation_sentences)
        words = self.training_documents(model, scores.sentences), rouge.encoded
        documents, held_out = (
            each if params.train_sentence_encoder else SentenceVectors(model.sentence_encoder, each)
            for each in words
        )
        validate = RewardValidation(rouge, held_out, held_out_scores, params.alpha)
        self.fit(model, self.objective(model, documents, scores, validate), params, folder)

    def objective(
        self,
        model: "Extractor",
        documents: "RankerInput",
        scores: "ScoreMatrices",
        validate: Callable[[], dict[str, float]],
    ) -> "Objective":
        from latsum.models.paper.latent import ExpectedReward

        labels, recipe = self.oracle_labels(documents), self.params(LatentParams)
        return ExpectedReward(model, documents, scores, labels, recipe, validate)


class TrainControl(TrainLatent):
    """LATENT's start, documents and schedule, so that only the reward can explain a difference."""

    sections = {"latent": FineTuning}

    def objective(
        self,
        model: "Extractor",
        documents: "RankerInput",
        scores: "ScoreMatrices",
        validate: Callable[[], dict[str, float]],
    ) -> "Objective":
        from latsum.models.extractive.ranker import LabelLikelihood

        return LabelLikelihood(model, documents, self.oracle_labels(documents), validate)
