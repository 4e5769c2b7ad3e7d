"""The summaries that need no model: LEAD3's and the oracle's."""

from latsum.pipeline.sharding import Shard
from latsum.pipeline.summaries import PredictStage


class PredictLead3(PredictStage):
    inputs = {"documents": "data/tokenize"}

    def picks(self, shard: Shard) -> list[range]:
        (documents,) = shard.read("documents", "sentences")
        return [range(min(3, len(sentences))) for sentences in documents]


class PredictOracle(PredictStage):
    inputs = {"documents": "data/tokenize", "oracle": "data/oracle"}

    def picks(self, shard: Shard) -> list[list[int]]:
        (documents,) = shard.read("oracle", "picks")
        return [sorted(picks) for picks in documents]
