"""The table that every system's `predict` stage writes."""

from collections.abc import Iterable, Iterator, Sequence

import pyarrow as pa

from latsum.models.extractive.choosing import join_sentences
from latsum.pipeline.sharding import Shard, ShardedStage
from latsum.pipeline.tables import INDICES, Row

EVALUATED_SPLITS = ("validation", "test")


class PredictStage(ShardedStage):
    name = "predict_{system}"
    folder = "data/predict/{system}/seed-{seed}"
    splits = EVALUATED_SPLITS
    schema = pa.schema(
        {"id": pa.string(), "picks": INDICES, "summary": pa.string(), "original": pa.string()}
    )

    def picks(self, shard: Shard) -> Iterable[Sequence[int]]:
        """Each document's chosen sentences, in document order."""
        raise NotImplementedError

    def rows(self, shard: Shard) -> Iterator[Row]:
        columns = shard.read("documents", "id", "sentences", "originals")
        for id_, sentences, originals, picks in zip(*columns, self.picks(shard), strict=True):
            # A hard-wrapped sentence holds line breaks, and here a line is a sentence.
            unwrapped = (" ".join(originals[pick].split()) for pick in picks)
            yield {
                "id": id_,
                "picks": list(picks),
                "summary": join_sentences(sentences, picks),
                "original": "\n".join(unwrapped),
            }
