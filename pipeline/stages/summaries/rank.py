"""An extractor's summary, in two stages, so that another length costs no model time."""

from collections.abc import Iterator, Sequence

import numpy as np

from latsum.models.extractive.choosing import Document, Ranker
from latsum.pipeline.base.shards import Shard, ShardedStage
from latsum.pipeline.base.tables import Row
from latsum.pipeline.stages.corpus.tokenize import Tokenize
from latsum.pipeline.stages.corpus.tokenized import LanguageParams
from latsum.pipeline.stages.summaries.length import Picker, SizedStage, ranking_once
from latsum.pipeline.stages.summaries.params import PredictParams, Sentences
from latsum.pipeline.stages.summaries.predict import EVALUATED_SPLITS, RANK_SCHEMA
from latsum.pipeline.stages.training import TrainingStage


class Rank(ShardedStage):
    name = "rank_{system}"
    inputs = {"documents": Tokenize, "model": TrainingStage}
    folder = "data/rank/{system}/seed-{seed}"
    takes_architecture = True
    splits = EVALUATED_SPLITS
    schema = RANK_SCHEMA

    def rows(self, shard: Shard) -> Iterator[Row]:
        from latsum.models.extractive.ranker import SentenceRanker
        from latsum.models.nn.batches import Documents
        from latsum.models.nn.devices import prepare_device

        device = prepare_device(self.device, threads=1)
        model = self.model_class(SentenceRanker).load(self.path("model")).to(device)
        ids, documents = shard.read("documents", "id", "sentences")
        encoded = Documents(model.vocabulary, model.settings.max_words, documents)
        for id_, sentences, scores in zip(
            ids, documents, model.probabilities(encoded), strict=True
        ):
            yield {"id": id_, "best_sentence": sentences[scores.argmax()], "scores": scores}


class PredictBest(SizedStage):
    sections = {"predict": PredictParams, "tokenize": LanguageParams}
    inputs = {"documents": Tokenize, "rank": Rank}

    def sentences(self) -> Sentences:
        return self.params(PredictParams).sentences

    def picker(self, shard: Shard, rows: slice, documents: Sequence[Document]) -> Picker:
        (scores,) = shard.read("rank", "scores")
        ranker = Ranker(
            lambda _: list(map(np.array, scores[rows])),
            trigram_blocking=self.params(PredictParams).trigram_blocking,
        )
        return ranking_once(ranker, documents)
