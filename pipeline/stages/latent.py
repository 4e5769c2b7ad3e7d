"""Train LATENT: start from EXTRACT, and maximise the expected reward."""

from pathlib import Path

from pydantic import PositiveInt

from latsum.models.extractor_settings import ExtractorBehaviour
from latsum.models.latent_settings import Reinforcement
from latsum.models.ragged import Ragged
from latsum.models.settings import Schedule
from latsum.pipeline.training import TrainingStage


class LatentParams(Reinforcement, ExtractorBehaviour, Schedule):
    validation_sentences: PositiveInt


class TrainLatent(TrainingStage):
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
        from latsum.models.batches import Documents
        from latsum.models.extractor import Extractor
        from latsum.models.latent import ExpectedReward
        from latsum.models.reward import ScoreMatrices
        from latsum.models.validation import RougeValidation

        params = self.params(LatentParams)
        device = self.begin(params)
        model = Extractor.load(self.path("extractor"), **params.part(ExtractorBehaviour)).to(device)
        scores, held_out_scores = (
            ScoreMatrices(self.stream("rewards", split, "scores"))
            for split in ("train", "validation")
        )

        training = self.stream("documents", "train", "sentences")
        scored = (text[:count] for text, count in zip(training, scores.sentences, strict=True))
        documents = Documents(model.vocabulary, model.settings.max_words, scored)
        labels = Ragged("b")
        oracle = self.stream("oracle", "train", "labels")
        for row, count in zip(oracle, scores.sentences, strict=True):
            labels.append(row[:count])
        rouge = RougeValidation(
            model,
            list(self.stream("documents", "validation", "sentences")),
            list(self.stream("documents", "validation", "references")),
            params.validation_sentences,
        )

        def validate() -> dict[str, float]:
            picks = rouge.picks()
            reward = held_out_scores.mean_reward(picks, params.alpha)
            return {"validation_reward": reward, **rouge.measure(picks)}

        objective = ExpectedReward(model, documents, scores, labels, params, validate)
        self.fit(model, objective, params, folder)
