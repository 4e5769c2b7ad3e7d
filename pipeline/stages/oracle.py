"""Label each document with the sentences that greedily maximise ROUGE."""

from collections.abc import Iterator
from typing import Literal

import pyarrow as pa
from pydantic import Field, PositiveInt

from latsum.pipeline.sharding import Shard, ShardedStage
from latsum.pipeline.tables import INDICES, TEXTS, Row
from latsum.pipeline.text_params import LanguageParams
from latsum.section import Section


class OracleParams(Section):
    measures: list[Literal["rouge1", "rouge2"]] = Field(min_length=1)
    max_sentences: PositiveInt | None


class Oracle(ShardedStage):
    name = "oracle"
    sections = {"oracle": OracleParams, "tokenize": LanguageParams}
    inputs = {"documents": "data/tokenize"}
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
