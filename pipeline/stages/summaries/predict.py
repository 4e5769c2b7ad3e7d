"""The tables that every system's `rank` and `predict` stages write."""

from collections.abc import Iterable, Iterator, Sequence

import pyarrow as pa

from latsum.models.extractive.choosing import join_sentences
from latsum.pipeline.base.shards import Shard, ShardedStage
from latsum.pipeline.base.tables import INDICES, TEXTS, Row

EVALUATED_SPLITS = ("validation", "test")
_NUMBERS = pa.list_(pa.float64())
# `words` and the next two are EXPECT's alone. With one schema, `data/rank` reads as one table.
RANK_SCHEMA = pa.schema(
    {
        "id": pa.string(),
        "best_sentence": pa.string(),
        "scores": _NUMBERS,
        "words": TEXTS,
        "probabilities": _NUMBERS,
        "expected_length": pa.float64(),
        "summary": pa.string(),  # in place of the scores, from a user's function that writes one
    }
)


class PredictStage(ShardedStage):
    name = "predict_{system}"
    folder = "data/predict/{system}/seed-{seed}"
    splits = EVALUATED_SPLITS
    schema = pa.schema(
        {
            "id": pa.string(),
            "picks": INDICES,
            "summary": pa.string(),
            "original": pa.string(),
            "length": pa.int32(),
            "budgets": INDICES,
            "picks_by_budget": pa.list_(INDICES),
        }
    )

    def picks(self, shard: Shard) -> Iterable[Sequence[int]]:
        """Each document's chosen sentences, in document order."""
        raise NotImplementedError

    def rows(self, shard: Shard) -> Iterator[Row]:
        return self.extracts(shard, self.picks(shard))

    def extracts(self, shard: Shard, picked: Iterable[Sequence[int]]) -> Iterator[Row]:
        columns = shard.read("documents", "id", "sentences", "originals")
        for id_, sentences, originals, picks in zip(*columns, picked, strict=True):
            # A hard-wrapped sentence holds line breaks, and here a line is a sentence.
            unwrapped = (" ".join(originals[pick].split()) for pick in picks)
            yield {
                "id": id_,
                "picks": list(picks),
                "summary": join_sentences(sentences, picks),
                "original": "\n".join(unwrapped),
            }
