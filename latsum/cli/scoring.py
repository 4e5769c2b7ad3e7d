"""What `latsum score` and `latsum compare` read and write."""

import logging
import math
from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from latsum.cli.output.tables import write_rows
from latsum.cli.score import Reading
from latsum.corpus.formats.parallel import read_parallel_lines
from latsum.corpus.formats.tables import TABLE_SUFFIXES, is_table, read_rows
from latsum.corpus.records import is_blank
from latsum.errors import LatsumError
from latsum.messages import printable
from latsum.preparation import prepare, warn_about_losses
from latsum.rouge.scores import ALL_NAMES, Floats, Prepared
from latsum.rouge.variants import PLAIN, Variant

if TYPE_CHECKING:
    import pyarrow as pa

logger = logging.getLogger(__name__)

_DOCUMENT_COLUMNS = ("document", "article")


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


def read_documents(
    path: Path, ids: list[str], reading: Reading, column: str | None, document_file: Path | None
) -> list[str] | None:
    """The document of each row that `read_summaries` gives, if there are any."""
    if document_file:
        lines = read_parallel_lines([path, document_file], reading.encoding)
        documents = {str(number): document for number, (_, document) in lines}
        return [documents.get(id_, "") for id_ in ids]
    if not reading.reference_files:
        required = [reading.summary_column, *reading.reference_columns, *filter(None, [column])]
        names = [column] if column else _DOCUMENT_COLUMNS
        rows = read_rows(path, required, names, encoding=reading.encoding)
        texts = [next(filter(None, map(row.document, names)), "") for row in rows]
        if column or any(texts):
            return texts
    option = "--documents FILE" if reading.reference_files else "--document-column NAME"
    logger.warning("There are no documents, so there is no entailment_summary. See %s.", option)
    return None


def prepare_rows(
    ids: list[str],
    systems: list[list[str]],
    references: list[list[str]],
    reading: Reading,
    variant: Variant = PLAIN,
) -> list[Prepared]:
    prepared = prepare(
        ids,
        systems,
        references,
        language=reading.language,
        literal=reading.literal,
        split_lines=reading.split_sentences,
        variant=variant,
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


def format_report(report: Mapping[str, Any], *, documents: int) -> str:
    lines, signatures = _rouge_table(report), [report["signature"]]
    if measures := report.get("measures"):
        lines += ["", *_measures_table(measures)]
        signatures += [measure["signature"] for measure in measures.values()]
    count = f"Documents: {documents:,}"
    if "left_out" in report:
        count += f", and {len(report['left_out']):,} left out for a blank reference"
    return printable("\n".join([*lines, "", count, *(f"Signature: {s}" for s in signatures)]))


def _rouge_table(report: Mapping[str, Any]) -> list[str]:
    rows = {label: report[measure] for measure, label in ALL_NAMES.items() if measure in report}
    width, is_limited = max(map(len, rows)), "recall_low" in report["rouge1"]
    heading = f"{'':{width}}{'F1':>9}{'95% interval':>20}{'precision':>11}{'recall':>9}"
    lines = [heading + f"{'95% interval':>20}" * is_limited]
    for label, row in rows.items():
        line = f"{label:{width}}{row['f']:9.3f}{_interval(row['low'], row['high'])}"
        line += f"{row['precision']:11.3f}{row['recall']:9.3f}"
        lines.append(
            line + (_interval(row["recall_low"], row["recall_high"]) if is_limited else "")
        )
    return lines


def _measures_table(measures: Mapping[str, Mapping[str, Any]]) -> list[str]:
    rows = {name: row for each in measures.values() for name, row in each["columns"].items()}
    width = max(map(len, rows))
    return [f"{'':{width}}{'mean':>9}{'95% interval':>20}"] + [
        f"{name:{width}}{row['mean']:9.3f}{_interval(row['low'], row['high'])}"
        for name, row in rows.items()
    ]


def _interval(low: float, high: float) -> str:
    return f"{low:.3f} to {high:.3f}".rjust(20)


def write_per_document(path: Path, ids: list[str], scores: Mapping[str, Floats]) -> None:
    def schema() -> "pa.Schema":
        import pyarrow as pa

        return pa.schema({"id": pa.string()} | dict.fromkeys(scores, pa.float64()))

    columns: dict[str, Sequence[object]] = {"id": ids}
    for name, values in scores.items():
        columns[name] = [None if math.isnan(value) else value for value in values.tolist()]
    rows = (dict(zip(columns, row, strict=True)) for row in zip(*columns.values(), strict=True))
    write_rows(path, rows, schema)
