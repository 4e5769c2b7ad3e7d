"""An extractor's summary: its best-scored sentences."""

from collections.abc import Iterator

from latsum.models.extractive.choosing import best_sentences, best_unblocked
from latsum.pipeline.predict_params import PredictParams
from latsum.pipeline.sharding import Shard
from latsum.pipeline.summaries import PredictStage


class PredictBest(PredictStage):
    sections = {"predict": PredictParams}
    inputs = {"documents": "data/tokenize", "rank": "data/rank/{system}/seed-{seed}"}

    def picks(self, shard: Shard) -> Iterator[list[int]]:
        params = self.params(PredictParams)
        columns = shard.read("documents", "sentences") + shard.read("rank", "scores")
        for sentences, scores in zip(*columns, strict=True):
            if params.trigram_blocking:
                yield best_unblocked(sentences, scores, params.sentences)
            else:
                yield best_sentences(scores, params.sentences)
