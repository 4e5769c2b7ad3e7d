"""Find each training document's best few extracts, for REFRESH to learn from."""

from collections.abc import Iterator
from typing import Self

import pyarrow as pa
from pydantic import Field, PositiveInt, model_validator

from latsum.pipeline.sharding import Shard, ShardedStage
from latsum.pipeline.tables import INDICES, Row
from latsum.pipeline.text_params import LanguageParams
from latsum.section import Section


class CandidateParams(Section):
    max_sentences: PositiveInt = 50
    pool: int = Field(10, ge=1, le=16)  # 16 sentences have up to 65,535 subsets
    fewest_sentences: PositiveInt = 2
    most_sentences: PositiveInt = 4
    candidates: PositiveInt = 15

    @model_validator(mode="after")
    def _sizes_fit(self) -> Self:
        if not self.fewest_sentences <= self.most_sentences <= self.pool:
            raise ValueError("needs fewest_sentences <= most_sentences <= pool")
        return self


class Candidates(ShardedStage):
    name = "candidates"
    sections = {"refresh": CandidateParams, "tokenize": LanguageParams}
    inputs = {"documents": "data/tokenize"}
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
