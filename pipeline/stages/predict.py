"""An extractor's summary: its best-scored sentences."""

from pydantic import PositiveInt

from latsum.models.selection import best_sentences
from latsum.pipeline.sharding import Shard
from latsum.pipeline.summaries import PredictStage
from latsum.section import Section


class PredictParams(Section):
    sentences: PositiveInt


class PredictBest(PredictStage):
    sections = {"predict": PredictParams}
    inputs = {"documents": "data/tokenize", "rank": "data/rank/{system}/seed-{seed}"}

    def picks(self, shard: Shard) -> list[list[int]]:
        count = self.params(PredictParams).sentences
        (documents,) = shard.read("rank", "scores")
        return [best_sentences(scores, count) for scores in documents]
