"""The summaries that need no model: the leads and the oracle's."""

from latsum.models.extractive.choosing import Lead, lead_scores
from latsum.pipeline.base.shards import Shard
from latsum.pipeline.stages.corpus.oracle import Oracle
from latsum.pipeline.stages.corpus.tokenize import Tokenize
from latsum.pipeline.stages.summaries.params import LeadParams
from latsum.pipeline.stages.summaries.predict import ChoosingStage, PredictStage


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


class PredictLead(ChoosingStage):
    sections = {"lead": LeadParams}

    def chooser(self, shard: Shard) -> Lead:
        return Lead(lead_scores, usual_sentences=self.params(LeadParams).sentences)
