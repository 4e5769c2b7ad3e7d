"""Label each document with the sentences that greedily maximise ROUGE."""

from collections.abc import Iterator
from typing import Literal

import pyarrow as pa
from pydantic import Field, PositiveInt

from latsum.pipeline.base.shards import Shard, ShardedStage
from latsum.pipeline.base.tables import INDICES, TEXTS, Row
from latsum.pipeline.stages.corpus.tokenize import Tokenize
from latsum.pipeline.stages.corpus.tokenized import LanguageParams
from latsum.section import Section


class OracleParams(Section):
    measures: list[Literal["rouge1", "rouge2"]] = Field(["rouge1", "rouge2"], min_length=1)
    """sentences are added while the mean F1 of these rises"""
    max_sentences: PositiveInt | None = None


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

        params, language = self.params(OracleParams), self.params(LanguageParams).language
        ids, documents, references = shard.read("documents", "id", "sentences", "references")
        summaries = greedy_oracle(
            documents, references, params.measures, params.max_sentences, language
        )
        for id_, sentences, summary in zip(ids, documents, summaries, strict=True):
            yield {
                "id": id_,
                "picks": summary.picks,
                "gains": [100 * gain for gain in summary.gains],
                "picked_sentences": [sentences[pick] for pick in summary.picks],
                "labels": [index in summary.picks for index in range(len(sentences))],
            }
