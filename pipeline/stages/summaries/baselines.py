"""The summaries that need no model: the leads and the oracle's."""

from collections.abc import Sequence

from latsum.models.extractive.choosing import Document, Lead, lead_scores
from latsum.pipeline.base.shards import Shard
from latsum.pipeline.stages.corpus.oracle import Oracle
from latsum.pipeline.stages.corpus.tokenize import Tokenize
from latsum.pipeline.stages.corpus.tokenized import LanguageParams
from latsum.pipeline.stages.summaries.length import Picker, SizedStage, ranking_once
from latsum.pipeline.stages.summaries.params import LeadParams, Sentences
from latsum.pipeline.stages.summaries.predict import PredictStage


class PredictLead3(PredictStage):
    inputs = {"documents": Tokenize}

    def picks(self, shard: Shard) -> list[range]:
        (documents,) = shard.read("documents", "sentences")
        return [range(min(3, len(sentences))) for sentences in documents]


class PredictOracle(PredictStage):
    inputs = {"documents": Tokenize, "oracle": Oracle}

    def picks(self, shard: Shard) -> list[list[int]]:
        (documents,) = shard.read("oracle", "picks")
        return [sorted(picks) for picks in documents]


class PredictLead(SizedStage):
    sections = {"lead": LeadParams, "tokenize": LanguageParams}

    def sentences(self) -> Sentences:
        return self.params(LeadParams).sentences

    def picker(self, shard: Shard, rows: slice, documents: Sequence[Document]) -> Picker:
        return ranking_once(Lead(lead_scores), documents)
