"""A summary's number of sentences: the one in `params.yaml`, or the best on validation."""

import json
import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from typing import ClassVar

from latsum.models.extractive.choosing import Document, Length, Ranker, join_sentences
from latsum.pipeline.base.shards import Shard
from latsum.pipeline.base.stage import Inputs
from latsum.pipeline.base.tables import Row, open_table, split_file
from latsum.pipeline.stages.corpus.tokenize import Tokenize
from latsum.pipeline.stages.corpus.tokenized import DOCUMENT_COLUMNS, LanguageParams
from latsum.pipeline.stages.summaries.params import AUTO, Sentences
from latsum.pipeline.stages.summaries.predict import PredictStage
from latsum.whole_files import write_whole

DOCUMENTS_TRIED = 200
_TRIES_PAST_THE_BEST = 3

# From a length to each document's picks.
Picker = Callable[[Length], Sequence[Sequence[int]]]


def best_length(
    summarize: Callable[[Length], Sequence[str]],
    references: Sequence[Sequence[str]],
    language: str,
    *,
    may_choose: bool = False,
) -> Length:
    """The one with the best mean F1 of ROUGE-1, 2 and L; of equals, the shortest.

    With `may_choose`, the system's own choice for each document competes too, and wins a tie.
    """
    from latsum.rouge.fast import score_documents

    def mean_f(summaries: Sequence[str]) -> float:
        return float(score_documents(summaries, references, language)[:, :, -1].mean())

    reference_words = sum(_words(group) / len(group) for group in references)
    scores: dict[Length, float] = {}
    count, shorter = 1, None
    while (summaries := summarize(Length(count))) != shorter:
        scores[Length(count)], shorter = mean_f(summaries), summaries
        # While the summaries are the shorter, a dip may be no more than a run of dull sentences.
        is_falling = max(scores, key=scores.__getitem__) in list(scores)[:-_TRIES_PAST_THE_BEST]
        if is_falling and _words(summaries) > 2 * reference_words:
            break
        count += max(1, count // 10)
    if may_choose:
        scores = {Length(): mean_f(summarize(Length())), **scores}
    return max(scores, key=scores.__getitem__)


def _words(texts: Sequence[str]) -> int:
    return sum(len(text.split()) for text in texts)


def ranking_once(ranker: Ranker, documents: Sequence[Document]) -> Picker:
    scores = ranker.score(documents)
    ranked = replace(ranker, score=lambda _: scores)
    return lambda length: [choice.picks for choice in ranked.choose(documents, length)]


class SizedStage(PredictStage):
    """Its system is told how many sentences to pick. It must declare `tokenize.language`."""

    inputs: ClassVar[Inputs] = {"documents": Tokenize}
    may_choose: ClassVar[bool] = False

    def sentences(self) -> Sentences | None:
        """Its param."""
        raise NotImplementedError

    def picker(self, shard: Shard, rows: slice, documents: Sequence[Document]) -> Picker:
        """For those rows of a shard. It is called with many lengths, so the model runs once."""
        raise NotImplementedError

    def rows(self, shard: Shard) -> Iterator[Row]:
        length = self.length().sentences
        return ({**row, "length": length} for row in super().rows(shard))

    def picks(self, shard: Shard) -> Sequence[Sequence[int]]:
        documents = list(map(Document.of, *shard.read("documents", *DOCUMENT_COLUMNS)))
        return self.picker(shard, slice(None), documents)(self.length())

    def length(self) -> Length:
        if (sentences := self.sentences()) != AUTO:
            return Length(sentences)
        # Shards may run in several processes. Each would find the same.
        file = self.scratch.folder / "length.json"
        if not file.exists():
            write_whole(file, json.dumps(self._fitted_length().sentences).encode())
        return Length(json.loads(file.read_bytes()))

    def _fitted_length(self) -> Length:
        table = open_table(split_file(self.path("documents"), "validation"))
        step = math.ceil(table.metadata.num_rows / DOCUMENTS_TRIED)
        parts, references, seen = [], [], 0
        for shard in self.shards("validation"):
            columns = shard.read("documents", *DOCUMENT_COLUMNS, "references")
            # From all through the split, since a corpus is often sorted by its source or date.
            rows, seen = slice(-seen % step, None, step), seen + len(columns[0])
            sentences, *others, groups = (column[rows] for column in columns)
            documents = list(map(Document.of, sentences, *others))
            parts.append((sentences, self.picker(shard, rows, documents)))
            references += groups

        def summarize(length: Length) -> list[str]:
            return [
                text for texts, pick in parts for text in map(join_sentences, texts, pick(length))
            ]

        language = self.params(LanguageParams).language
        return best_length(summarize, references, language, may_choose=self.may_choose)
