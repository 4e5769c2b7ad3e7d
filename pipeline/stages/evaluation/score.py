"""Score a system's summaries with ROUGE: each document, and each split as a whole."""

import json
from collections.abc import Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from functools import cached_property
from itertools import compress
from pathlib import Path
from typing import Any, Self

import pyarrow as pa
from pydantic import PositiveInt, model_validator

from latsum.errors import LatsumError
from latsum.models.extractive.choosing import count_words, join_sentences
from latsum.pipeline.base.stage import Stage
from latsum.pipeline.base.tables import INDICES, read_shard, split_file, write_table
from latsum.pipeline.stages.corpus.tokenize import Tokenize
from latsum.pipeline.stages.corpus.tokenized import LANGUAGE_SETTING, LanguageParams
from latsum.pipeline.stages.summaries.budgets import DOCUMENTS_PLOTTED, spread
from latsum.pipeline.stages.summaries.params import WordsParams
from latsum.pipeline.stages.summaries.predict import EVALUATED_SPLITS, PredictStage
from latsum.rouge.engines import Engine, score_rows
from latsum.rouge.scores import Floats, Prepared
from latsum.rouge.variants import Variant
from latsum.section import Section

TOTALS_FILE = "totals.json"

# One for each document of a split. None is for a document that the system does not cover.
Summaries = Sequence[str | None]


class RougeParams(Section):
    engine: Engine = "perl"
    """perl (the official script), fast (equal to it) or rouge-score"""
    su4: bool = False
    """true adds ROUGE-SU4"""
    limit_words: PositiveInt | None = None
    """the script's -l, which cuts summaries and references; see also predict.words"""
    limit_bytes: PositiveInt | None = None
    """the script's -b"""

    @property
    def variant(self) -> Variant:
        return Variant(self.su4, self.limit_words, self.limit_bytes)

    @model_validator(mode="after")
    def _engine_has_them(self) -> Self:
        try:
            self.variant.check(self.engine)
        except LatsumError as error:
            raise ValueError(str(error)) from error
        return self


class Score(Stage):
    name = "score_{system}"
    sections = {"score": RougeParams, "predict": WordsParams, "tokenize": LanguageParams}
    inputs = {"documents": Tokenize, "predict": PredictStage}
    folder = "data/score/{system}/seed-{seed}"
    side_outputs = {"totals": "data/totals/{system}/seed-{seed}"}

    def produce(self, folder: Path) -> None:
        self.score_splits(
            {split: list(self.stream("predict", split, "summary")) for split in EVALUATED_SPLITS},
            folder,
        )

    def score_splits(self, summaries: Mapping[str, Summaries], folder: Path, row: str = "") -> None:
        """A system that has several rows in the table names each."""
        totals_folder = self.beside(folder, "totals") / row
        for place in (folder / row, totals_folder):
            place.mkdir(parents=True, exist_ok=True)
        # The script must see a whole split to give its interval, so there are no shards.
        workers = self.launch.runtime.workers if self.params(RougeParams).engine == "perl" else 1
        with ThreadPoolExecutor(workers) as pool:
            each = pool.map if workers > 1 else map  # Ctrl-C reaches only the main thread
            totals = each(
                lambda split: self._score(summaries[split], split, folder, row), summaries
            )
            by_split = dict(zip(summaries, totals, strict=True))
        (totals_folder / TOTALS_FILE).write_text(json.dumps(by_split, indent=2) + "\n")

    def prepare(
        self, ids: list[str], summaries: list[str], references: list[list[str]], language: str
    ) -> tuple[list[str], Prepared]:
        """The summaries to store, and the rows to score."""
        from latsum.preparation import prepare_tokenized

        return summaries, prepare_tokenized(ids, summaries, references, language)

    def picks(self, summaries: list[str], split: str, covered: list[bool]) -> list[list[int]]:
        return list(self.stream("predict", split, "picks"))

    def sources_of(self, summaries: list[str], split: str) -> list[str]:
        """What each summary was before it was tokenized, where that is known."""
        return list(self.stream("predict", split, "original"))

    def _score(self, every: Summaries, split: str, folder: Path, row: str) -> dict[str, Any]:
        from latsum.preparation import warn_about_losses

        covered = [summary is not None for summary in every]
        given = [summary for summary in every if summary is not None]
        ids, references = (
            list(compress(self.stream("documents", split, column), covered))
            for column in ("id", "references")
        )
        summaries, rows = self.prepare(ids, given, references, self._language)
        written = self._as_written(summaries, self.sources_of(given, split))
        picks = self.picks(summaries, split, covered)
        totals: dict[str, Any] = {"documents": len(ids)}
        if budget := self.params(WordsParams).words:
            whole, steps = summaries, [*rows.steps, f"budget:{budget} words"]
            summaries, rows = self._within(budget, ids, whole, written, references)
            rows = replace(rows, steps=steps)
            totals |= {"budget": budget, "cut": sum(map(str.__ne__, summaries, whole))}
        warn_about_losses(rows, remedy=f"Name the language with {LANGUAGE_SETTING}.")

        params = self.params(RougeParams)
        scores = score_rows(rows, params.engine, params.variant)
        columns = scores.columns()
        table = {"id": ids, "summary": summaries, "references": references, **columns}
        # So that the report needs no folder that may be absent.
        table["picks"] = pa.array(picks, INDICES)
        name = "_".join(filter(None, [self.system, row]))
        write_table(split_file(folder / row, split), self.labelled(pa.table(table), split, name))

        if "predict" in self.inputs:
            totals["length"] = next(self.stream("predict", split, "length"))
        tokens = sum(len(summary.split()) for summary in summaries) / len(ids)
        totals = {**scores.report(rows.steps), **totals, "summary_tokens": round(tokens, 3)}
        if not all(covered):
            return {**totals, "split_documents": len(every)}
        plotted = spread(DOCUMENTS_PLOTTED, len(ids))
        own = _point(written[plotted], budget, {key: f[plotted] for key, f in columns.items()})
        curve = self._curve(split, ids[plotted], references[plotted])
        return {**totals, "by_budget": [{"budget": None, **own}, *curve]}

    def _curve(
        self, split: str, ids: list[str], references: list[list[str]]
    ) -> Iterator[dict[str, Any]]:
        """An extractor's scores at each of the budgets that it has picks for."""
        if "predict" not in self.inputs:
            return
        documents = zip(
            self.stream("predict", split, "picks_by_budget"),
            *(self.stream("documents", split, column) for column in ("sentences", "originals")),
            strict=True,
        )
        budgets = next(self.stream("predict", split, "budgets")) or []
        texts = [
            [(join_sentences(tokens, own), join_sentences(originals, own)) for own in picks]
            for picks, tokens, originals in (documents if budgets else [])
            if picks
        ]
        params = self.params(RougeParams)
        # It equals the script, which would take longer over these than over the split.
        engine: Engine = "fast" if params.engine == "perl" else params.engine
        for number, budget in enumerate(budgets):
            summaries, written = zip(*(each[number] for each in texts), strict=True)
            _, rows = self._within(budget, ids, summaries, written, references)
            columns = score_rows(rows, engine, params.variant).columns()
            yield {"budget": budget, **_point(written, budget, columns)}

    def _as_written(self, summaries: list[str], sources: list[str]) -> list[str]:
        from latsum.pipeline.stages.evaluation.cutting import as_written, came_tokenized

        documents = split_file(self.path("documents"), "validation")
        if all(map(came_tokenized, *read_shard(documents, 0, "sentences", "originals"))):
            return summaries
        return as_written(summaries, sources)

    def _within(
        self,
        budget: int,
        ids: list[str],
        summaries: Sequence[str],
        written: Sequence[str],
        references: list[list[str]],
    ) -> tuple[list[str], Prepared]:
        from latsum.pipeline.stages.evaluation.cutting import cut
        from latsum.preparation import prepare_tokenized

        kept = [cut(*pair, budget) for pair in zip(summaries, written, strict=True)]
        return kept, prepare_tokenized(ids, kept, references, self._language)

    @cached_property
    def _language(self) -> str:
        return self.params(LanguageParams).language


def _point(
    written: Sequence[str], budget: int | None, columns: Mapping[str, Floats]
) -> dict[str, Any]:
    words = sum(min(count, budget or count) for count in map(count_words, written))
    means = {"words": words / len(written), **{key: own.mean() for key, own in columns.items()}}
    return {"documents": len(written), **{key: round(float(own), 3) for key, own in means.items()}}
