"""Score a system's summaries with ROUGE: each document, and each split as a whole."""

import json
from collections.abc import Mapping
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

import pyarrow as pa

from latsum.pipeline.base.stage import Stage
from latsum.pipeline.base.tables import INDICES, split_file, stream_column, write_table
from latsum.pipeline.stages.corpus.tokenize import Tokenize
from latsum.pipeline.stages.corpus.tokenized import LANGUAGE_SETTING, LanguageParams
from latsum.pipeline.stages.summaries.predict import EVALUATED_SPLITS, PredictStage
from latsum.rouge.engines import Engine, score
from latsum.rouge.scores import Prepared
from latsum.section import Section

TOTALS_FILE = "totals.json"


class ScoreParams(Section):
    engine: Engine = "perl"
    """perl (the official script), fast (equal to it) or rouge-score"""


class Score(Stage):
    name = "score_{system}"
    sections = {"score": ScoreParams, "tokenize": LanguageParams}
    inputs = {"documents": Tokenize, "predict": PredictStage}
    folder = "data/score/{system}/seed-{seed}"
    side_outputs = {"totals": "data/totals/{system}/seed-{seed}"}

    def produce(self, folder: Path) -> None:
        tables = {split: split_file(self.path("predict"), split) for split in EVALUATED_SPLITS}
        summaries = {split: list(stream_column(file, "summary")) for split, file in tables.items()}
        self.score_splits(summaries, folder)

    def score_splits(self, summaries: Mapping[str, list[str]], folder: Path, row: str = "") -> None:
        """A system that has several rows in the table names each."""
        totals_folder = self.beside(folder, "totals") / row
        for place in (folder / row, totals_folder):
            place.mkdir(parents=True, exist_ok=True)
        # The script must see a whole split to give its interval, so there are no shards.
        workers = self.launch.runtime.workers if self.params(ScoreParams).engine == "perl" else 1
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

    def picks(self, summaries: list[str], split: str) -> list[list[int]]:
        return list(self.stream("predict", split, "picks"))

    def _score(self, summaries: list[str], split: str, folder: Path, row: str) -> dict[str, Any]:
        from latsum.preparation import warn_about_losses

        language = self.params(LanguageParams).language
        documents = split_file(self.path("documents"), split)
        ids = list(stream_column(documents, "id"))
        references = list(stream_column(documents, "references"))
        summaries, rows = self.prepare(ids, summaries, references, language)
        warn_about_losses(rows, remedy=f"Name the language with {LANGUAGE_SETTING}.")

        scores = score(rows.summaries, rows.references, self.params(ScoreParams).engine, language)
        table = {"id": ids, "summary": summaries, "references": references, **scores.columns()}
        # So that the report needs no folder that may be absent.
        table["picks"] = pa.array(self.picks(summaries, split), INDICES)
        name = "_".join(filter(None, [self.system, row]))
        write_table(split_file(folder / row, split), self.labelled(pa.table(table), split, name))
        totals = {**scores.report(rows.steps), "documents": len(ids)}
        if "predict" in self.inputs:
            totals["length"] = next(self.stream("predict", split, "length"))
        words = sum(len(summary.split()) for summary in summaries) / len(ids)
        return {**totals, "summary_tokens": round(words, 3)}
