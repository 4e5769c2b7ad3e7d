"""Pair each highlight with the sentence most like it, for the compressor to learn from."""

from collections.abc import Iterator
from typing import Literal

import pyarrow as pa
from pydantic import Field

from latsum.pipeline.highlights import highlights_of
from latsum.pipeline.sharding import Shard, ShardedStage
from latsum.pipeline.tables import Row
from latsum.pipeline.text_params import LanguageParams
from latsum.section import Section


class PairsParams(Section):
    measures: list[Literal["rouge1", "rouge2", "rougeL"]] = Field(min_length=1)


class Pairs(ShardedStage):
    name = "pairs"
    sections = {"pairs": PairsParams, "tokenize": LanguageParams}
    inputs = {"documents": "data/tokenize"}
    folder = "data/pairs/seed-{seed}"
    schema = pa.schema(
        {
            "id": pa.string(),
            "highlight": pa.int32(),
            "sentence": pa.int32(),
            "source": pa.string(),
            "target": pa.string(),
            "score": pa.float64(),
        }
    )

    def rows(self, shard: Shard) -> Iterator[Row]:
        from latsum.rouge.oracle.pairs import best_sources

        ids, documents, references = shard.read("documents", "id", "sentences", "references")
        highlights = list(map(highlights_of, references))
        measures, language = self.params(PairsParams).measures, self.params(LanguageParams).language
        matches = best_sources(documents, highlights, measures, language)
        for id_, sentences, targets, found in zip(ids, documents, highlights, matches, strict=True):
            for highlight, (sentence, score) in enumerate(found):
                yield {
                    "id": id_,
                    "highlight": highlight,
                    "sentence": sentence,
                    "source": sentences[sentence],
                    "target": targets[highlight],
                    "score": 100 * score,
                }
