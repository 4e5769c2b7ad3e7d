"""Train the compressor on sentence and highlight pairs."""

from pathlib import Path

from pydantic import PositiveInt

from latsum.errors import LatsumError
from latsum.models.paper.settings import CompressorChoices, CompressorSettings
from latsum.models.settings import Schedule
from latsum.pipeline.stages.paper.embeddings import Embeddings
from latsum.pipeline.stages.paper.pairs import Pairs
from latsum.pipeline.stages.paper.word_vectors import read_word_vectors
from latsum.pipeline.stages.training import TrainingStage


class CompressorParams(Schedule, CompressorChoices):
    epochs: PositiveInt = 8
    batch_size: PositiveInt = 16
    train_embeddings: bool = False


class TrainCompressor(TrainingStage):
    name = "compressor"
    sections = {"compressor": CompressorParams}
    inputs = {"pairs": Pairs, "embeddings": Embeddings}
    folder = "data/models/compressor/seed-{seed}"

    def produce(self, folder: Path) -> None:
        from latsum.models.paper import compress

        params = self.params(CompressorParams)
        device = self.begin(params)
        vocabulary, vectors = read_word_vectors(self.path("embeddings"))
        settings = CompressorSettings(
            embedding_size=vectors.shape[1], **params.part(CompressorChoices)
        )
        model = compress.Compressor(vocabulary, settings)
        model.embedding.start_from(vectors)
        model.to(device)

        def read_pairs(split: str) -> compress.Pairs:
            if next(self.stream("pairs", split, "id"), None) is None:
                raise LatsumError(f"No {split} pair reaches pairs.min_score. Lower it.")
            return compress.Pairs(
                model.sources(self.stream("pairs", split, "source")),
                model.targets(self.stream("pairs", split, "target")),
            )

        objective = compress.PairLikelihood(model, read_pairs("train"), read_pairs("validation"))
        self.fit(model, objective, params, folder, is_new=True)
