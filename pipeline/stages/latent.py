"""Train LATENT: start from EXTRACT, and maximise the expected reward."""

from pathlib import Path

from pydantic import PositiveInt

from latsum.models.paper.settings import ExtractorBehaviour, Reinforcement
from latsum.models.settings import Schedule
from latsum.pipeline.extractor_training import ExtractorStage


class LatentParams(Reinforcement, ExtractorBehaviour, Schedule):
    validation_sentences: PositiveInt


class TrainLatent(ExtractorStage):
    name = "{system}"
    sections = {"{system}": LatentParams}
    inputs = {
        "documents": "data/tokenize",
        "oracle": "data/oracle",
        "extractor": "data/models/extract/seed-{seed}",
        "rewards": "data/rewards/seed-{seed}",
    }
    folder = "data/models/{system}/seed-{seed}"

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
