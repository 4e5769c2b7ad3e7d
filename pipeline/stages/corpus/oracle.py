"""Label each document with the sentences that maximise ROUGE."""

from collections.abc import Iterator
from typing import Literal, Self

import pyarrow as pa
from pydantic import Field, PositiveInt, model_validator

from latsum.pipeline.base.shards import Shard, ShardedStage
from latsum.pipeline.base.tables import INDICES, TEXTS, Row
from latsum.pipeline.stages.corpus.tokenize import Tokenize
from latsum.pipeline.stages.corpus.tokenized import LanguageParams
from latsum.section import Section


class OracleParams(Section):
    measures: list[Literal["rouge1", "rouge2"]] = Field(["rouge1", "rouge2"], min_length=1)
    """sentences are added while the mean F1 of these rises"""
    max_sentences: PositiveInt | None = None
    search: Literal["greedy", "beam"] = "greedy"
    """greedy, or beam, which finds better sets more slowly"""

    @model_validator(mode="after")
    def _beam_has_both(self) -> Self:
        if self.search == "beam" and sorted(self.measures) != ["rouge1", "rouge2"]:
            raise ValueError("the search `beam` needs the measures [rouge1, rouge2]")
        return self


class Oracle(ShardedStage):
    name = "oracle"
    sections = {"oracle": OracleParams, "tokenize": LanguageParams}
    inputs = {"documents": Tokenize}
    folder = "data/oracle"
    schema = pa.schema(
        {
            "id": pa.string(),
            "picks": INDICES,
            "gains": pa.list_(pa.float64()),
            "picked_sentences": TEXTS,
            "labels": pa.list_(pa.bool_()),
        }
    )

    def rows(self, shard: Shard) -> Iterator[Row]:
        from latsum.rouge.oracle.greedy import greedy_oracle
        from latsum.rouge.oracle.search import beam_oracle

        params, language = self.params(OracleParams), self.params(LanguageParams).language
        ids, documents, references = shard.read("documents", "id", "sentences", "references")
        limit = params.max_sentences
        if params.search == "beam":
            summaries = list(beam_oracle(documents, references, limit, language))
        else:
            summaries = greedy_oracle(documents, references, params.measures, limit, language)
        for id_, sentences, summary in zip(ids, documents, summaries, strict=True):
            yield {
                "id": id_,
                "picks": summary.picks,
                "gains": [100 * gain for gain in summary.gains],
                "picked_sentences": [sentences[pick] for pick in summary.picks],
                "labels": [index in summary.picks for index in range(len(sentences))],
            }
