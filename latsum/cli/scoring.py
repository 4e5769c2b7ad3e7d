"""What `latsum score` and `latsum compare` read and write."""

import math
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from latsum.cli.output.tables import write_rows
from latsum.cli.score import Reading
from latsum.corpus.break_marks import marks_as_breaks
from latsum.corpus.formats.parallel import read_parallel_lines
from latsum.corpus.formats.tables import TABLE_SUFFIXES, is_table, read_rows
from latsum.corpus.records import is_blank
from latsum.errors import LatsumError
from latsum.preparation import prepare, warn_about_losses
from latsum.rouge.scores import MEASURE_NAMES, MEASURES, Floats, Prepared
from latsum.text.characters import normalise_letters

if TYPE_CHECKING:
    import pyarrow as pa


class Candidate(NamedTuple):
    id: str
    summary: str
    references: list[str]


Summaries = tuple[list[str], list[str], list[list[str]]]


def read_summaries(path: Path, reading: Reading, *, needs_references: bool = True) -> Summaries:
    """The ids, summaries and references. A row with no reference has one empty text."""
    if reading.reference_files:
        rows = _read_parallel_files(path, reading.reference_files, reading.encoding)
    else:
        rows = _read_table(path, reading, needs_references)
    return _gather(rows, path, reading)


def prepare_rows(
    ids: list[str], systems: list[list[str]], references: list[list[str]], reading: Reading
) -> list[Prepared]:
    prepared = prepare(
        ids,
        systems,
        references,
        language=reading.language,
        literal=reading.literal,
        split_lines=reading.split_sentences,
    )
    if not prepared[0].ids:
        raise LatsumError("Every reference is blank, so there is nothing to score against.")
    for rows in prepared:
        option = "--literal" if reading.literal else "--language"
        warn_about_losses(rows, remedy=f"Leave out {option} to keep them.")
    return prepared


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
            row.document(reading.summary_column),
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
        separator = reading.sentence_separator
        return text.replace(separator, "\n") if separator else text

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


# By id: a summary, and its references.
Rows = dict[str, tuple[str, list[str]]]


def of_files(first: Path, second: Path, reading: Reading) -> tuple[Floats, Floats, str]:
    """Each file's F [documents, measures] from 0 to 100, and the signature."""
    for file in (first, second):
        if not file.is_file():
            raise LatsumError(
                f"There is no file {file}. Give two files or, in a project, two of its systems."
            )
    a, b = _rows(first, reading), _rows(second, reading)
    for file, own, other in ((first, a, b), (second, b, a)):
        if missing := [id_ for id_ in other if id_ not in own]:
            raise LatsumError(
                f"{file} lacks {len(missing):,} of the other file's rows, such as {missing[0]!r}. "
                "Rows are paired by their id, or without one by their number."
            )
    ids = sorted(a)  # so that the order of the rows changes nothing
    references = [_shared(id_, a[id_][1], b[id_][1]) for id_ in ids]
    if not any(map(any, references)):
        read_summaries(first, reading)  # its error lists the real columns
        raise LatsumError("Neither file holds a reference. See --reference-column.")

    systems = [[rows[id_][0] for id_ in ids] for rows in (a, b)]
    prepared = prepare_rows(ids, systems, references, reading)

    from latsum.rouge.engines import signature
    from latsum.rouge.fast import score_documents

    f_of_a, f_of_b = (
        100 * score_documents(rows.summaries, rows.references, rows.language)[:, :, -1]
        for rows in prepared
    )
    steps = dict.fromkeys(step for rows in prepared for step in rows.steps)
    return f_of_a, f_of_b, "|".join([signature("fast", prepared[0].language), *steps])


def _rows(file: Path, reading: Reading) -> Rows:
    ids, summaries, references = read_summaries(file, reading, needs_references=False)
    ((id_, count),) = Counter(ids).most_common(1)
    if count > 1:
        raise LatsumError(f"{file} has the id {id_!r} {count} times, so its rows cannot be paired.")
    return dict(zip(ids, zip(summaries, references, strict=True), strict=True))


def _shared(id_: str, first: list[str], second: list[str]) -> list[str]:
    if not (any(first) and any(second)):
        return first if any(first) else second
    if first != second and sorted(map(_words, first)) != sorted(map(_words, second)):
        raise LatsumError(
            f"The files give row {id_!r} different references, so their scores would not compare. "
            "Check that the rows match, or keep the references in one file only."
        )
    return first


def _words(text: str) -> list[str]:
    return normalise_letters(marks_as_breaks(text)).split()


def format_report(report: Mapping[str, Any], *, documents: int) -> str:
    lines = [f"{'':7}{'F1':>9}{'95% interval':>20}{'precision':>11}{'recall':>9}"]
    for measure, label in zip(MEASURES, MEASURE_NAMES, strict=True):
        row = report[measure]
        interval = f"{row['low']:.3f} to {row['high']:.3f}"
        lines.append(
            f"{label}{row['f']:9.3f}{interval:>20}{row['precision']:11.3f}{row['recall']:9.3f}"
        )
    count = f"Documents: {documents:,}"
    if "left_out" in report:
        count += f", and {len(report['left_out']):,} left out for a blank reference"
    return "\n".join([*lines, "", count, f"Signature: {report['signature']}"])


def write_per_document(path: Path, ids: list[str], scores: Mapping[str, Floats]) -> None:
    def schema() -> "pa.Schema":
        import pyarrow as pa

        return pa.schema({"id": pa.string()} | dict.fromkeys(scores, pa.float64()))

    columns: dict[str, Sequence[object]] = {"id": ids}
    for name, values in scores.items():
        columns[name] = [None if math.isnan(value) else value for value in values.tolist()]
    rows = (dict(zip(columns, row, strict=True)) for row in zip(*columns.values(), strict=True))
    write_rows(path, rows, schema)
