"""Score summaries that were made elsewhere. Each file becomes a row of the table."""

import logging
from collections.abc import Mapping, Sequence
from functools import cached_property
from itertools import compress
from pathlib import Path

from latsum.corpus.break_marks import marks_as_breaks
from latsum.corpus.summaries import read_summaries, summary_files
from latsum.errors import LatsumError
from latsum.pipeline.base.tables import split_file, stream_column
from latsum.pipeline.stages.corpus.tokenize import Tokenize
from latsum.pipeline.stages.corpus.tokenized import SplitterParams
from latsum.pipeline.stages.evaluation.score import Score, Summaries
from latsum.pipeline.stages.summaries.predict import EVALUATED_SPLITS
from latsum.rouge.scores import Prepared
from latsum.section import Section
from latsum.text.characters import normalise_letters

logger = logging.getLogger(__name__)


class OutsideParams(Section):
    path: str = "outside"
    """summaries made elsewhere: a table, or a folder of them"""
    id_column: str = "id"
    summary_column: str = "summary"
    encoding: str = "utf-8"


class ScoreOutside(Score):
    sections = {**Score.sections, "tokenize": SplitterParams, "outside": OutsideParams}
    inputs = {"documents": Tokenize}
    sources = ("outside.path",)

    def produce(self, folder: Path) -> None:
        params = self.params(OutsideParams)
        ids = {
            split: list(stream_column(split_file(self.path("documents"), split), "id"))
            for split in EVALUATED_SPLITS
        }
        # Every file is checked before any is scored, which can take minutes.
        rows = {}
        for name, file in summary_files(Path(params.path)).items():
            given = read_summaries(file, params.id_column, params.summary_column, params.encoding)
            rows[name] = by_split(given, ids, file)
        for name, splits in rows.items():
            self.score_splits(splits, folder, name)

    def picks(self, summaries: list[str], split: str, covered: list[bool]) -> list[list[int]]:
        documents = compress(self.stream("documents", split, "sentences"), covered)
        return list(map(extracted, documents, summaries))

    def sources_of(self, summaries: list[str], split: str) -> list[str]:
        return [normalise_letters(marks_as_breaks(summary)) for summary in summaries]

    def prepare(
        self, ids: list[str], summaries: list[str], references: list[list[str]], language: str
    ) -> tuple[list[str], Prepared]:
        from latsum.preparation import prepare_for_project

        abbreviations = self.params(SplitterParams).abbreviations
        return prepare_for_project(ids, summaries, references, language, abbreviations)

    @cached_property
    def _language(self) -> str:
        return self.params(SplitterParams).language


def extracted(sentences: Sequence[str], summary: str) -> list[int]:
    """The sentences that spell a summary, however it was tokenized. Empty if it is no extract."""
    wanted, own = _letters(summary), list(map(_letters, sentences))
    ways: dict[int, list[int]] = {0: []}  # to spell each opening of the summary
    for place in range(len(wanted)):
        for number, letters in enumerate(own if place in ways else []):
            if letters and wanted.startswith(letters, place):
                ways.setdefault(place + len(letters), [*ways[place], number])
    return sorted(set(ways.get(len(wanted), [])))


def _letters(text: str) -> str:
    return "".join(filter(str.isalnum, text))


def by_split(
    given: Mapping[str, str], ids: Mapping[str, Sequence[str]], file: Path
) -> dict[str, Summaries]:
    """Each split that the file covers any of."""
    found: dict[str, Summaries] = {}
    for split, wanted in ids.items():
        missing = [id_ for id_ in wanted if id_.strip() not in given]
        if len(missing) < len(wanted):
            found[split] = [given.get(id_.strip()) for id_ in wanted]
        if 0 < len(missing) < len(wanted):
            logger.warning(
                "%s lacks %s of the %s %s documents, such as the id %r. Only the rest count.",
                *(file, f"{len(missing):,}", f"{len(wanted):,}", split, missing[0]),
            )
    if not found:
        raise LatsumError(
            f"No id in {file} is that of a validation or test document. Its first is "
            f"{next(iter(given))!r}, and the test split's first is {ids['test'][0]!r}."
        )
    if unused := len(given.keys() - {id_.strip() for own in ids.values() for id_ in own}):
        logger.warning("%s: %d ids are in neither validation nor test. Not scored.", file, unused)
    return found
