"""An abstractive system's summaries, by beam search."""

from collections.abc import Iterator

from latsum.models.abstractive.settings import Decoding
from latsum.pipeline.sharding import Shard
from latsum.pipeline.summaries import PredictStage
from latsum.pipeline.tables import Row


class Write(PredictStage):
    sections = {"{system}": Decoding}
    inputs = {"documents": "data/tokenize", "model": "data/models/{system}/seed-{seed}"}
    modules = ("latsum.models.compared.{system}",)

    def rows(self, shard: Shard) -> Iterator[Row]:
        from latsum.models.abstractive.decoding import write
        from latsum.models.abstractive.writer import Writer
        from latsum.models.catalog import load_model
        from latsum.models.nn.devices import prepare_device

        model = load_model(self.path("model"), Writer).to(prepare_device(self.device, threads=1))
        ids, documents = shard.read("documents", "id", "sentences")
        for id_, summary in zip(ids, write(model, documents, self.params(Decoding)), strict=True):
            yield {"id": id_, "picks": [], "summary": summary, "original": ""}


class WriteMixed(Write):
    modules = ("latsum.models.compared.abstract_rl",)
