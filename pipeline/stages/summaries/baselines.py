"""The leads, which need no model."""

from collections.abc import Sequence
from dataclasses import replace

from latsum.models.extractive.choosing import Document, Lead, lead_scores
from latsum.pipeline.base.shards import Shard
from latsum.pipeline.stages.corpus.tokenized import LanguageParams
from latsum.pipeline.stages.summaries.length import Picker, SizedStage, ranking_once
from latsum.pipeline.stages.summaries.params import BudgetParams, LeadParams, Sentences


class PredictLead3(SizedStage):
    """The first three sentences, whatever they are. Under a budget, as many as fit."""

    sections = {"predict": BudgetParams}

    def picker(self, shard: Shard, rows: slice, documents: Sequence[Document]) -> Picker:
        unsifted = [replace(each, eligible=[True] * len(each.sentences)) for each in documents]
        return ranking_once(Lead(lead_scores, usual_sentences=3), unsifted)


class PredictLead(SizedStage):
    sections = {"lead": LeadParams, "predict": BudgetParams, "tokenize": LanguageParams}

    def sentences(self) -> Sentences:
        return self.params(LeadParams).sentences

    def picker(self, shard: Shard, rows: slice, documents: Sequence[Document]) -> Picker:
        return ranking_once(Lead(lead_scores), documents)
