"""An abstractive system's summaries, by beam search."""

from collections.abc import Iterator

from latsum.models.abstractive.settings import Decoding
from latsum.pipeline.base.shards import Shard
from latsum.pipeline.base.tables import Row
from latsum.pipeline.stages.corpus.tokenize import Tokenize
from latsum.pipeline.stages.summaries.predict import PredictStage
from latsum.pipeline.stages.training import TrainingStage


class Write(PredictStage):
    sections = {"{system}": Decoding}
    inputs = {"documents": Tokenize, "model": TrainingStage}
    takes_architecture = True

    def rows(self, shard: Shard) -> Iterator[Row]:
        from latsum.models.abstractive.decoding import write
        from latsum.models.abstractive.writer import Writer
        from latsum.models.nn.devices import prepare_device

        model = self.model_class(Writer).load(self.path("model"))
        model.to(prepare_device(self.device, threads=1))
        ids, documents = shard.read("documents", "id", "sentences")
        for id_, summary in zip(ids, write(model, documents, self.params(Decoding)), strict=True):
            yield {"id": id_, "picks": [], "summary": summary, "original": ""}
