"""What `latsum score` reads: a table or parallel text files, as summaries and references."""

from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from latsum.corpus.parallel import read_parallel_lines
from latsum.corpus.records import is_blank
from latsum.corpus.tables import TABLE_SUFFIXES, is_table, read_rows
from latsum.errors import LatsumError


class Candidate(NamedTuple):
    id: str
    summary: str
    references: list[str]


def read_table(
    path: Path,
    summary_column: str,
    reference_columns: Sequence[str],
    id_column: str | None,
    encoding: str,
) -> Iterator[Candidate]:
    if not is_table(path):
        raise LatsumError(
            f"{path} is not named as a table ({', '.join(TABLE_SUFFIXES)}). "
            "If it has a summary a line, give its references with --references FILE."
        )
    required = [summary_column, *reference_columns, *([id_column] if id_column else [])]
    id_column = id_column or "id"
    for row in read_rows(path, required, [id_column], encoding=encoding):
        yield Candidate(
            row.text(id_column).strip() or str(row.number),
            row.text(summary_column),
            [text for column in reference_columns for text in row.texts(column)],
        )


def read_parallel_files(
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


def gather(
    candidates: Iterable[Candidate],
    path: Path,
    *,
    separator: str | None,
    split: bool,
    language: str,
) -> tuple[list[str], list[str], list[list[str]]]:
    """The ids, summaries and references, each text with a newline at every sentence break."""

    def with_breaks(text: str) -> str:
        if separator:
            text = text.replace(separator, "\n")
        return _sentence_a_line(text, language) if split else text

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
