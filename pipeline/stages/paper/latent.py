"""Train LATENT: start from EXTRACT, and maximise the expected reward."""

from pathlib import Path
from typing import Literal

from pydantic import Field, NonNegativeFloat, PositiveFloat, PositiveInt

from latsum.models.paper.settings import ExtractorBehaviour, Reinforcement
from latsum.models.settings import Optimizer, Rate, Schedule
from latsum.pipeline.stages.corpus.oracle import Oracle
from latsum.pipeline.stages.corpus.tokenize import Tokenize
from latsum.pipeline.stages.paper.extractor import TrainExtractor
from latsum.pipeline.stages.paper.rewards import Rewards
from latsum.pipeline.stages.ranker_training import ExtractorStage


class LatentParams(Schedule, ExtractorBehaviour, Reinforcement):
    """LATENT"""

    epochs: PositiveInt = 5
    optimizer: Optimizer = "sgd"
    lr: PositiveFloat = 0.01
    validation_sentences: PositiveInt = 3


class TunedParams(LatentParams):
    """LATENT again, by a recipe for less data"""

    alpha: float = Field(0.8, ge=0, le=1)
    samples: PositiveInt = 8
    baseline: Literal["learned", "other_samples"] = "other_samples"
    standardize: bool = True
    label_weight: NonNegativeFloat = 0.5
    dropout: Rate = 0.2
    word_dropout: Rate = 0.1
    optimizer: Optimizer = "adam"
    lr: PositiveFloat = 0.001
    lr_decay: bool = True


class TrainLatent(ExtractorStage):
    name = "{system}"
    sections = {"{system}": LatentParams}
    inputs = {
        "documents": Tokenize,
        "oracle": Oracle,
        "extractor": TrainExtractor,
        "rewards": Rewards,
    }

    def produce(self, folder: Path) -> None:
        from latsum.models.paper.extract import Extractor
        from latsum.models.paper.latent import ExpectedReward
        from latsum.models.paper.reward import ScoreMatrices

        params = self.params(LatentParams)
        device = self.begin(params)
        model = Extractor.load(self.path("extractor"), **params.part(ExtractorBehaviour)).to(device)
        scores, held_out_scores = (
            ScoreMatrices(self.stream("rewards", split, "scores"))
            for split in ("train", "validation")
        )

        documents = self.training_documents(model, list(scores.sentences))
        labels = self.oracle_labels(documents)
        rouge = self.rouge_validation(model, params.validation_sentences)

        def validate() -> dict[str, float]:
            picks = rouge.picks(model.probabilities(rouge.encoded))
            reward = held_out_scores.mean_reward(picks, params.alpha)
            return {"validation_reward": reward, **rouge.measure(picks)}

        objective = ExpectedReward(model, documents, scores, labels, params, validate)
        self.fit(model, objective, params, folder)
