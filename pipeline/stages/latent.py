"""Train LATENT: start from EXTRACT, and maximise the expected reward."""

from pathlib import Path

from pydantic import PositiveInt

from latsum.models.ragged import Ragged
from latsum.models.reinforcement import Reinforcement
from latsum.models.settings import Feedback, Rate, Schedule
from latsum.pipeline.tables import split_file, stream_column
from latsum.pipeline.training import TrainingStage


class LatentParams(Reinforcement, Schedule):
    dropout: Rate
    word_dropout: Rate
    feedback: Feedback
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
        changed = params.model_dump(include={"dropout", "word_dropout", "feedback"})
        model = Extractor.load(self.path("extractor"), **changed).to(device)
        scores, held_out_scores = (
            ScoreMatrices(stream_column(split_file(self.path("rewards"), split), "scores"))
            for split in ("train", "validation")
        )

        training = stream_column(split_file(self.path("documents"), "train"), "sentences")
        scored = (text[:count] for text, count in zip(training, scores.sentences, strict=True))
        documents = Documents(model.vocabulary, model.settings.max_words, scored)
        labels = Ragged("b")
        oracle = stream_column(split_file(self.path("oracle"), "train"), "labels")
        for row, count in zip(oracle, scores.sentences, strict=True):
            labels.append(row[:count])
        held_out = split_file(self.path("documents"), "validation")
        rouge = RougeValidation(
            model,
            list(stream_column(held_out, "sentences")),
            list(stream_column(held_out, "references")),
            params.validation_sentences,
        )

        def validate() -> dict[str, float]:
            picks = rouge.picks()
            reward = held_out_scores.mean_reward(picks, params.alpha)
            return {"validation_reward": reward, **rouge.measure(picks)}

        objective = ExpectedReward(model, documents, scores, labels, params, validate)
        self.fit(model, objective, params, folder)
