"""REFRESH: find each training document's best few extracts, and train on their rewards."""

from collections.abc import Iterator
from typing import TYPE_CHECKING, Self

import pyarrow as pa
from pydantic import Field, PositiveInt, model_validator

from latsum.pipeline.base.shards import Shard, ShardedStage
from latsum.pipeline.base.tables import INDICES, Row
from latsum.pipeline.stages.compared.rankers import ConvolutionalParams, TrainConvolutional
from latsum.pipeline.stages.corpus.tokenize import Tokenize
from latsum.pipeline.stages.corpus.tokenized import LanguageParams
from latsum.section import Section

if TYPE_CHECKING:
    from latsum.models.extractive.ranker import SentenceRanker
    from latsum.models.extractive.validation import RougeValidation
    from latsum.models.nn.batches import Documents
    from latsum.models.nn.training import Objective


class CandidateParams(Section):
    max_sentences: PositiveInt = 50
    pool: int = Field(10, ge=1, le=16)  # 16 sentences have up to 65,535 subsets
    """subsets of this many best sentences are scored"""
    fewest_sentences: PositiveInt = 2
    most_sentences: PositiveInt = 4
    candidates: PositiveInt = 15
    """the best subsets, which are kept"""

    @model_validator(mode="after")
    def _sizes_fit(self) -> Self:
        if not self.fewest_sentences <= self.most_sentences <= self.pool:
            raise ValueError("needs fewest_sentences <= most_sentences <= pool")
        return self


class Candidates(ShardedStage):
    name = "candidates"
    sections = {"refresh": CandidateParams, "tokenize": LanguageParams}
    inputs = {"documents": Tokenize}
    folder = "data/candidates/seed-{seed}"
    splits = ("train",)
    schema = pa.schema(
        {"id": pa.string(), "picks": pa.list_(INDICES), "rewards": pa.list_(pa.float64())}
    )

    def rows(self, shard: Shard) -> Iterator[Row]:
        from latsum.rouge.oracle.candidates import best_candidates

        params, language = self.params(CandidateParams), self.params(LanguageParams).language
        columns = shard.read("documents", "id", "sentences", "references")
        for id_, sentences, references in zip(*columns, strict=True):
            found = best_candidates(
                sentences[: params.max_sentences],
                references,
                pool=params.pool,
                sizes=range(params.fewest_sentences, params.most_sentences + 1),
                keep=params.candidates,
                language=language,
            )
            picks, rewards = zip(*found, strict=True)
            yield {"id": id_, "picks": picks, "rewards": rewards}


class RefreshSection(ConvolutionalParams, CandidateParams):
    pass


class TrainRefresh(TrainConvolutional):
    inputs = {"documents": Tokenize, "candidates": Candidates}

    def objective(
        self, model: "SentenceRanker", documents: "Documents", validate: "RougeValidation"
    ) -> "Objective":
        from latsum.models.compared.refresh import RewardedCandidates

        columns = (self.stream("candidates", "train", name) for name in ("picks", "rewards"))
        return RewardedCandidates(model, documents, zip(*columns, strict=True), validate)
