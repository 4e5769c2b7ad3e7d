"""LexRank's and TextRank's summaries: a document's most central sentences."""

from collections.abc import Sequence
from functools import partial

from latsum.models.extractive.choosing import Document, Ranker
from latsum.pipeline.base.shards import Shard
from latsum.pipeline.stages.corpus.tokenized import LanguageParams
from latsum.pipeline.stages.summaries.length import Picker, SizedStage, ranking_once
from latsum.pipeline.stages.summaries.params import PredictParams, Sentences


class PredictCentral(SizedStage):
    sections = {"predict": PredictParams, "tokenize": LanguageParams}

    def sentences(self) -> Sentences:
        return self.params(PredictParams).sentences

    def picker(self, shard: Shard, rows: slice, documents: Sequence[Document]) -> Picker:
        from latsum.models.extractive.centrality import central_scores

        params, language = self.params(PredictParams), self.params(LanguageParams).language
        score = partial(central_scores, self.system, language)
        return ranking_once(Ranker(score, language, params.trigram_blocking), documents)
