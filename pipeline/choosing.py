"""Systems that choose as `latsum summarize` does, and so pass over repeats and scraps."""

from collections.abc import Iterable, Sequence

from latsum.models.extractive.choosing import Document
from latsum.pipeline.sharding import Shard
from latsum.pipeline.summaries import PredictStage


class ChoosingStage(PredictStage):
    inputs = {"documents": "data/tokenize"}

    def choose(self, documents: Sequence[Document]) -> Iterable[Sequence[int]]:
        """Each document's chosen sentences, in document order."""
        raise NotImplementedError

    def picks(self, shard: Shard) -> Iterable[Sequence[int]]:
        columns = shard.read("documents", "sentences", "originals")
        return self.choose(list(map(Document.of, *columns)))
