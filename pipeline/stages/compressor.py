"""Train the compressor on sentence and highlight pairs."""

from pathlib import Path

from latsum.models.paper.settings import CompressorChoices, CompressorSettings
from latsum.models.settings import Schedule
from latsum.pipeline.training import TrainingStage


class CompressorParams(CompressorChoices, Schedule):
    pass


class TrainCompressor(TrainingStage):
    name = "compressor"
    sections = {"compressor": CompressorParams}
    inputs = {"pairs": "data/pairs/seed-{seed}", "embeddings": "data/embeddings/seed-{seed}"}
    folder = "data/models/compressor/seed-{seed}"

    def produce(self, folder: Path) -> None:
        from latsum.models.paper.compress import Compressor, PairLikelihood, Pairs

        params = self.params(CompressorParams)
        device = self.begin(params)
        vocabulary, vectors = self.read_vectors()
        settings = CompressorSettings(
            embedding_size=vectors.shape[1], **params.part(CompressorChoices)
        )
        model = Compressor(vocabulary, settings)
        model.embedding.start_from(vectors)
        model.to(device)

        def read_pairs(split: str) -> Pairs:
            return Pairs(
                model.sources(self.stream("pairs", split, "source")),
                model.targets(self.stream("pairs", split, "target")),
            )

        objective = PairLikelihood(model, read_pairs("train"), read_pairs("validation"))
        self.fit(model, objective, params, folder)
