"""A summary's length: a budget of words, a number of sentences, or the best one on validation."""

import json
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from typing import ClassVar, cast

from latsum.models.extractive.choosing import Document, Length, Ranker, join_sentences
from latsum.pipeline.base.shards import Shard
from latsum.pipeline.base.stage import Inputs
from latsum.pipeline.base.tables import Row, open_table, split_file
from latsum.pipeline.stages.corpus.tokenize import Tokenize
from latsum.pipeline.stages.corpus.tokenized import DOCUMENT_COLUMNS, LanguageParams
from latsum.pipeline.stages.summaries.budgets import DOCUMENTS_PLOTTED, budgets_around, spread
from latsum.pipeline.stages.summaries.params import AUTO, BudgetParams, Sentences
from latsum.pipeline.stages.summaries.predict import PredictStage
from latsum.whole_files import write_whole

DOCUMENTS_TRIED = 200
_TRIES_PAST_THE_BEST = 3

# From a length and some of its documents to each one's picks.
Picker = Callable[[Length, slice], Sequence[Sequence[int]]]
_ALL = slice(None)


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

    def pick(length: Length, rows: slice) -> list[list[int]]:
        ranked = replace(ranker, score=lambda _: scores[rows])
        return [choice.picks for choice in ranked.choose(documents[rows], length)]

    return pick


class SizedStage(PredictStage):
    """Its system picks sentences to a length.

    It must declare `BudgetParams` or a subclass as `predict`, and for `auto`, `tokenize.language`.
    """

    inputs: ClassVar[Inputs] = {"documents": Tokenize}
    may_choose: ClassVar[bool] = False

    def sentences(self) -> Sentences | None:
        """Its param. With none, the system chooses."""
        return None

    def picker(self, shard: Shard, rows: slice, documents: Sequence[Document]) -> Picker:
        """For those rows of a shard. It is called with many lengths, so the model runs once."""
        raise NotImplementedError

    def rows(self, shard: Shard) -> Iterator[Row]:
        documents = list(map(Document.of, *shard.read("documents", *DOCUMENT_COLUMNS)))
        length, pick = self.length(), self.picker(shard, _ALL, documents)
        budgets, plotted = self._plotted_budgets(), self._spread(DOCUMENTS_PLOTTED, shard)
        by_document = zip(*(pick(Length(words=words), plotted) for words in budgets), strict=True)
        curves = dict(zip(range(len(documents))[plotted], by_document, strict=bool(budgets)))
        for number, row in enumerate(self.extracts(shard, pick(length, _ALL))):
            curve = {"budgets": budgets, "picks_by_budget": curves.get(number)}
            yield {**row, "length": length.sentences, **(curve if number in curves else {})}

    @property
    def _budgets(self) -> BudgetParams:
        return cast(BudgetParams, self.params(self.section_types()["predict"]))

    def _plotted_budgets(self) -> list[int]:
        if (budgets := self._budgets.plotted_words) != AUTO:
            return sorted(set(budgets))
        return budgets_around(self.stream("documents", "validation", "references"))

    def _spread(self, most: int, shard: Shard) -> slice:
        table = open_table(split_file(self.path("documents"), shard.split)).metadata
        start = sum(table.row_group(index).num_rows for index in range(shard.index))
        return spread(most, table.num_rows, start)

    def length(self) -> Length:
        if words := self._budgets.words:
            return Length(words=words)
        if (sentences := self.sentences()) != AUTO:
            return Length(sentences)
        # Shards may run in several processes. Each would find the same.
        file = self.scratch.folder / "length.json"
        if not file.exists():
            write_whole(file, json.dumps(self._fitted_length().sentences).encode())
        return Length(json.loads(file.read_bytes()))

    def _fitted_length(self) -> Length:
        parts, references = [], []
        for shard in self.shards("validation"):
            columns = shard.read("documents", *DOCUMENT_COLUMNS, "references")
            rows = self._spread(DOCUMENTS_TRIED, shard)
            sentences, *others, groups = (column[rows] for column in columns)
            documents = list(map(Document.of, sentences, *others))
            parts.append((sentences, self.picker(shard, rows, documents)))
            references += groups

        def summarize(length: Length) -> list[str]:
            return [
                text
                for texts, pick in parts
                for text in map(join_sentences, texts, pick(length, _ALL))
            ]

        language = self.params(LanguageParams).language
        return best_length(summarize, references, language, may_choose=self.may_choose)
