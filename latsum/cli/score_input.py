"""What `latsum score` reads: a table or parallel text files, as summaries and references."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import zip_longest
from pathlib import Path
from typing import NamedTuple

from latsum.corpus.decoding import open_text
from latsum.corpus.records import MAX_CHARACTERS, is_blank, too_long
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
    files = [_read_lines(path, encoding) for path in paths]
    for number, lines in enumerate(zip_longest(*files), 1):
        if not any(line and line.strip() for line in lines):
            continue  # an empty row, as in a table
        if None in lines:
            counts = ", ".join(f"{p} has {len(f):,}" for p, f in zip(paths, files, strict=True))
            raise LatsumError(
                f"The files differ in their number of lines: {counts}. "
                "Each needs one line for each document, and a blank line for an empty summary."
            )
        yield Candidate(str(number), lines[0], list(lines[1:]))


def _read_lines(path: Path, encoding: str) -> list[str]:
    if is_table(path):
        raise LatsumError(
            f"{path} is a table, but --references is for text files with a document a line. "
            "For a table, use --summary-column and --reference-column."
        )
    lines = []
    with open_text(path, encoding) as file:
        while line := file.readline(MAX_CHARACTERS + 1):
            lines.append(line.removesuffix("\n"))
            if len(lines[-1]) > MAX_CHARACTERS:
                raise too_long(f"{path}, line {len(lines)}")
    return lines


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
