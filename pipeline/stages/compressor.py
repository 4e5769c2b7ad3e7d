"""Train the compressor on sentence and highlight pairs."""

from pathlib import Path

from pydantic import PositiveInt

from latsum.models.settings import Rate, Schedule
from latsum.pipeline.tables import split_file, stream_column
from latsum.pipeline.training import TrainingStage


class CompressorParams(Schedule):
    hidden_size: PositiveInt
    output_words: PositiveInt
    copying: bool
    max_source_words: PositiveInt
    max_target_words: PositiveInt
    dropout: Rate


class TrainCompressor(TrainingStage):
    name = "compressor"
    sections = {"compressor": CompressorParams}
    inputs = {"pairs": "data/pairs/seed-{seed}", "embeddings": "data/embeddings/seed-{seed}"}
    folder = "data/models/compressor/seed-{seed}"

    def produce(self, folder: Path) -> None:
        from latsum.models.compressor import Compressor, CompressorSettings, PairLikelihood, Pairs

        params = self.params(CompressorParams)
        device = self.begin(params)
        vocabulary, vectors = self.read_vectors()
        shared = params.model_dump(include=set(CompressorSettings.model_fields))
        model = Compressor(
            vocabulary, CompressorSettings(embedding_size=vectors.shape[1], **shared)
        )
        model.embedding.start_from(vectors)
        model.to(device)

        def read_pairs(split: str) -> Pairs:
            table = split_file(self.path("pairs"), split)
            return Pairs(
                model.sources(stream_column(table, "source")),
                model.targets(stream_column(table, "target")),
            )

        objective = PairLikelihood(model, read_pairs("train"), read_pairs("validation"))
        self.fit(model, objective, params, folder)
