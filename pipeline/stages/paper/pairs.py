"""Pair each highlight with the sentence most like it, for the compressor to learn from."""

from collections.abc import Iterator
from typing import Literal

import pyarrow as pa
from pydantic import Field

from latsum.pipeline.base.shards import Shard, ShardedStage
from latsum.pipeline.base.tables import Row
from latsum.pipeline.stages.corpus.tokenize import Tokenize
from latsum.pipeline.stages.corpus.tokenized import LanguageParams, highlights_of
from latsum.section import Section


class PairsParams(Section):
    measures: list[Literal["rouge1", "rouge2", "rougeL"]] = Field(
        ["rouge1", "rouge2", "rougeL"], min_length=1
    )
    """a highlight's source is the sentence with the best mean F1"""
    min_score: float = Field(0.0, ge=0, le=100)
    """pairs with a lower one, out of 100, are left out"""


class Pairs(ShardedStage):
    name = "pairs"
    sections = {"pairs": PairsParams, "tokenize": LanguageParams}
    inputs = {"documents": Tokenize}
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
        params, language = self.params(PairsParams), self.params(LanguageParams).language
        matches = best_sources(documents, highlights, params.measures, language)
        for id_, sentences, targets, found in zip(ids, documents, highlights, matches, strict=True):
            for highlight, (sentence, score) in enumerate(found):
                if 100 * score < params.min_score:
                    continue
                yield {
                    "id": id_,
                    "highlight": highlight,
                    "sentence": sentence,
                    "source": sentences[sentence],
                    "target": targets[highlight],
                    "score": 100 * score,
                }
