"""LexRank's and TextRank's summaries: a document's most central sentences."""

from functools import partial

from latsum.models.extractive.choosing import Ranker
from latsum.pipeline.base.shards import Shard
from latsum.pipeline.stages.corpus.tokenized import LanguageParams
from latsum.pipeline.stages.summaries.params import PredictParams
from latsum.pipeline.stages.summaries.predict import ChoosingStage


class PredictCentral(ChoosingStage):
    sections = {"predict": PredictParams, "tokenize": LanguageParams}

    def chooser(self, shard: Shard) -> Ranker:
        from latsum.models.extractive.centrality import central_scores

        params, language = self.params(PredictParams), self.params(LanguageParams).language
        score = partial(central_scores, self.system, language)
        return Ranker(score, language, params.trigram_blocking, usual_sentences=params.sentences)
