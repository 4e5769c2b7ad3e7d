"""What `latsum score` and `latsum compare` read: a table, or parallel text files."""

from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from latsum.cli.score_options import Reading
from latsum.corpus.parallel import read_parallel_lines
from latsum.corpus.records import is_blank
from latsum.corpus.tables import TABLE_SUFFIXES, is_table, read_rows
from latsum.errors import LatsumError
from latsum.rouge.diagnostics import warn_about_text
from latsum.text.languages import check_scripts


class Candidate(NamedTuple):
    id: str
    summary: str
    references: list[str]


Summaries = tuple[list[str], list[str], list[list[str]]]


def read_summaries(path: Path, reading: Reading, *, needs_references: bool = True) -> Summaries:
    """The ids, summaries and references, each text with a newline at every sentence break."""
    if reading.reference_files:
        rows = _read_parallel_files(path, reading.reference_files, reading.encoding)
    else:
        rows = _read_table(path, reading, needs_references)
    return _gather(rows, path, reading)


def check_texts(
    ids: list[str], summaries: list[str], references: list[list[str]], language: str
) -> None:
    texts = [[summary, *group] for summary, group in zip(summaries, references, strict=True)]
    check_scripts(ids, texts, language, setting="--language")
    hint = "Add --split-sentences, or --sentence-separator if a mark such as <q> parts them."
    warn_about_text(ids, summaries, references, split_hint=hint, language=language)


def _read_table(path: Path, reading: Reading, needs_references: bool) -> Iterator[Candidate]:
    if not is_table(path):
        raise LatsumError(
            f"{path} is not named as a table ({', '.join(TABLE_SUFFIXES)}). "
            "If it has a summary a line, give its references with --references FILE."
        )
    references, id_column = reading.reference_columns, reading.id_column or "id"
    required = [reading.summary_column, *(references if needs_references else [])]
    required += [id_column] if reading.id_column else []
    for row in read_rows(path, required, [id_column, *references], encoding=reading.encoding):
        yield Candidate(
            row.text(id_column).strip() or str(row.number),
            row.text(reading.summary_column),
            [text for column in references for text in row.texts(column)],
        )


def _read_parallel_files(
    summary_file: Path, reference_files: Sequence[Path], encoding: str
) -> Iterator[Candidate]:
    """Line n of every file is one document, whose id is n."""
    paths = [summary_file, *reference_files]
    for path in filter(is_table, paths):
        raise LatsumError(
            f"{path} is a table, but --references is for text files with a document a line. "
            "For a table, use --summary-column and --reference-column."
        )
    for number, (summary, *references) in read_parallel_lines(paths, encoding):
        yield Candidate(str(number), summary, references)


def _gather(candidates: Iterable[Candidate], path: Path, reading: Reading) -> Summaries:
    def with_breaks(text: str) -> str:
        if reading.sentence_separator:
            text = text.replace(reading.sentence_separator, "\n")
        return _sentence_a_line(text, reading.language) if reading.split_sentences else text

    ids, summaries, references = [], [], []
    for candidate in candidates:
        texts = [with_breaks(text) for text in candidate.references]
        ids.append(candidate.id)
        summaries.append(with_breaks(candidate.summary))
        # References are pooled, so a blank extra one would lower precision.
        references.append([text for text in texts if not is_blank(text)] or [""])
    if not ids:
        raise LatsumError(f"{path} has no rows to score.")
    return ids, summaries, references


def _sentence_a_line(text: str, language: str) -> str:
    from latsum.text.tokenize import split_sentences

    # Line by line, because the splitter would join the lines of a paragraph.
    return "\n".join(
        line[start:end]
        for line in text.split("\n")
        for start, end in split_sentences(line, language)
    )
