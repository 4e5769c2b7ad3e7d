"""The table that every system's `predict` stage writes."""

from collections.abc import Iterable, Iterator, Sequence
from typing import ClassVar

import pyarrow as pa

from latsum.models.extractive.choosing import Chooser, Document, Length, join_sentences
from latsum.pipeline.base.shards import Shard, ShardedStage
from latsum.pipeline.base.stage import Inputs
from latsum.pipeline.base.tables import INDICES, Row
from latsum.pipeline.stages.corpus.tokenize import Tokenize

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


class ChoosingStage(PredictStage):
    """Its system chooses the sentences and their number, as it does in `latsum summarize`."""

    inputs: ClassVar[Inputs] = {"documents": Tokenize}

    def chooser(self, shard: Shard) -> Chooser:
        raise NotImplementedError

    def picks(self, shard: Shard) -> Iterable[Sequence[int]]:
        documents = list(map(Document.of, *shard.read("documents", "sentences", "originals")))
        return [choice.picks for choice in self.chooser(shard).choose(documents, Length())]
