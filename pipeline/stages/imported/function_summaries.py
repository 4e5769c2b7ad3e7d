"""From a function's answers to its summaries. Apart, so that no edit here calls it again."""

from collections.abc import Iterator
from functools import cached_property

from latsum.errors import LatsumError
from latsum.models.extractive.choosing import join_sentences, unwrapped
from latsum.pipeline.base.shards import Shard
from latsum.pipeline.base.tables import Row
from latsum.pipeline.stages.corpus.tokenize import Tokenize
from latsum.pipeline.stages.corpus.tokenized import TextParams
from latsum.pipeline.stages.imported.function import RankFunction
from latsum.pipeline.stages.summaries.rank import PredictBest


class PredictFunction(PredictBest):
    sections = {**PredictBest.sections, "tokenize": TextParams}
    inputs = {"documents": Tokenize, "rank": RankFunction}

    def rows(self, shard: Shard) -> Iterator[Row]:
        return self._written(shard) if self._writes_summaries else super().rows(shard)

    @cached_property
    def _writes_summaries(self) -> bool:
        examples = {
            summary is not None: id_
            for split in self.splits
            for id_, summary in zip(
                self.stream("rank", split, "id"), self.stream("rank", split, "summary"), strict=True
            )
        }
        if len(examples) > 1:
            raise LatsumError(
                f"{self.system} returned a summary for the document {examples[True]!r} and scores "
                f"for {examples[False]!r}. It should return one kind for all."
            )
        return True in examples

    def _written(self, shard: Shard) -> Iterator[Row]:
        from latsum.pipeline.stages.evaluation.outside import extracted
        from latsum.preparation import prepare_for_project

        ids, texts = shard.read("rank", "id", "summary")
        documents, originals, references = shard.read(
            "documents", "sentences", "originals", "references"
        )
        how = self.params(TextParams)
        tokenized, _ = prepare_for_project(ids, texts, references, how.language, how.abbreviations)
        for id_, text, summary, sentences, own in zip(
            ids, texts, tokenized, documents, originals, strict=True
        ):
            places = {unwrapped(each): place for place, each in reversed(list(enumerate(own)))}
            picks = [places[line] for line in text.split("\n") if line in places]
            if len(picks) == text.count("\n") + 1:  # the very tokens that other extractors get
                summary = join_sentences(sentences, picks)
            else:
                picks = extracted(sentences, summary)
            yield {"id": id_, "picks": sorted(set(picks)), "summary": summary, "original": text}
