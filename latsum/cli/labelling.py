"""What `latsum label` reads and writes: a row of labels for each row of the table, in its order."""

import logging
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from latsum.corpus.break_marks import marks_as_breaks
from latsum.corpus.formats.tables import read_rows
from latsum.corpus.limits import check_document, check_sentences
from latsum.corpus.records import is_blank
from latsum.errors import LatsumError
from latsum.languages import OTHER
from latsum.messages import warn_about_rows
from latsum.rouge.limits import MAX_ORACLE_REFERENCES, check_lengths
from latsum.rouge.oracle.search import Extract, Method, SearchTooLargeError, best_extracts
from latsum.rouge.terms import spelt_in_ascii
from latsum.text.characters import normalise_letters
from latsum.text.detection import detect_language, is_foreign, sample_of
from latsum.text.scripts import refuse_unspaced, script_fault, warn_about_scripts
from latsum.text.tokenize import split_sentences

if TYPE_CHECKING:
    import pyarrow as pa

logger = logging.getLogger(__name__)

_SAMPLE_ROWS = 100
_BATCH_CHARACTERS = 1_000_000
_WARNINGS = {
    "blank document": "the document is blank",
    "blank summary": "the summary is blank",
    "no shared word": "the summary shares no word with its document",
}


class Example(NamedTuple):
    id: str
    place: str  # for messages
    document: str
    listed: list[str] | None  # the sentences, if the cell is a list of them
    references: list[str]  # none is blank

    def sentences(
        self, language: str, sentence_per_line: bool, abbreviations: Sequence[str]
    ) -> list[str]:
        """A list keeps even its blank items, so that the labels line up with it."""
        sentences = self.listed
        if sentences is None:
            spans = split_sentences(
                self.document,
                language,
                sentence_per_line=sentence_per_line,
                abbreviations=abbreviations,
            )
            sentences = [self.document[start:end] for start, end in spans]
        check_sentences(sentences, self.place)
        return sentences


@dataclass(frozen=True)
class Examples:
    """A table that is read anew for each pass, since it may not fit in memory."""

    path: Path
    document_column: str
    summary_columns: Sequence[str]
    id_column: str | None
    encoding: str

    def __iter__(self) -> Iterator[Example]:
        named_id = [self.id_column] if self.id_column else []
        required = [self.document_column, *self.summary_columns, *named_id]
        id_column = self.id_column or "id"
        for row in read_rows(self.path, required, [id_column], encoding=self.encoding):
            listed = row.texts(self.document_column) if row.is_list(self.document_column) else None
            references = (text for column in self.summary_columns for text in row.texts(column))
            yield Example(
                row.text(id_column).strip() or str(row.number),
                row.place,
                row.text(self.document_column) if listed is None else "\n".join(listed),
                listed,
                # References are pooled, so a blank extra one would lower precision.
                [text for text in map(marks_as_breaks, references) if not is_blank(text)],
            )


def inspect(examples: Examples, language: str | None) -> str:
    """Refuse or warn about the table now, before any label is written. Returns its language."""
    ids, faults, usable = [], [], False
    sample: list[str] = []
    stride = 1
    for row, example in enumerate(examples):
        _check_size(example)
        ids.append(example.id)
        faults.append(script_fault([example.document, *example.references], language or OTHER))
        usable = usable or (bool(example.references) and not is_blank(example.document))
        if row % stride == 0:
            sample.append(sample_of(["\n".join([example.document, *example.references])]))
        if len(sample) == 2 * _SAMPLE_ROWS:
            sample, stride = sample[::2], 2 * stride
    if not usable:
        raise LatsumError(
            f"{examples.path} has no row with both a document and a summary. "
            "Check --document-column and --summary-column."
        )
    refuse_unspaced(ids, faults)
    warn_about_scripts(ids, faults, setting="--language")
    found = language or detect_language(sample)
    if found != (language or "en"):
        logger.info("The language seems to be %s. Another can be named with --language.", found)
    return found


def _check_size(example: Example) -> None:
    check_lengths(example.document, example.references, example.place)
    if len(example.references) > MAX_ORACLE_REFERENCES:
        raise LatsumError(
            f"{example.place} has {len(example.references):,} references, and the limit is "
            f"{MAX_ORACLE_REFERENCES}. If they are one summary's sentences, join them."
        )
    for text in (example.document, *example.references):
        check_document(text, example.place)


def parquet_schema() -> "pa.Schema":
    import pyarrow as pa

    return pa.schema(
        {
            "id": pa.string(),
            "sentences": pa.list_(pa.string()),
            "labels": pa.list_(pa.int8()),
            "picks": pa.list_(pa.int32()),
            "summary": pa.string(),
            "score": pa.float64(),
            "warning": pa.string(),
        }
    )


def label_rows(
    examples: Iterable[Example],
    method: Method,
    max_sentences: int | None,
    language: str,
    sentence_per_line: bool,
    abbreviations: Sequence[str],
    *,
    is_named: bool,
) -> Iterator[dict[str, object]]:
    """Unless the user named English, a row in another language keeps all its letters."""
    ids, warnings = [], []
    for batch in _batches(examples):
        documents = [
            example.sentences(language, sentence_per_line, abbreviations) for example in batch
        ]
        to_score = (
            _as_scored(example, sentences, language == "en" and not is_named)
            for example, sentences in zip(batch, documents, strict=True)
        )
        texts, references = zip(*to_score, strict=True)
        extracts = best_extracts(texts, references, method, max_sentences, language)
        for example, sentences in zip(batch, documents, strict=True):
            try:
                row = _row(example, sentences, next(extracts))
            except SearchTooLargeError as error:
                raise LatsumError(
                    f"{example.place} (id {example.id!r}) is too large for --method exact: "
                    f"{error}. Use --method beam, or a lower --max-sentences, such as 3."
                ) from error
            ids.append(example.id)
            warnings.append(row["warning"])
            yield row
    for warning, cause in _WARNINGS.items():
        flags = [each == warning for each in warnings]
        warn_about_rows(ids, flags, f"{cause}. Such rows keep their place, with no pick.")


def _as_scored(
    example: Example, sentences: list[str], may_be_foreign: bool
) -> tuple[list[str], list[str]]:
    sides = [list(map(normalise_letters, side)) for side in (sentences, example.references or [""])]
    if may_be_foreign and is_foreign([" ".join(sides[0]), *sides[1]]):
        sides = [list(map(spelt_in_ascii, side)) for side in sides]
    return sides[0], sides[1]


def _batches(examples: Iterable[Example]) -> Iterator[list[Example]]:
    batch, characters = [], 0
    for example in examples:
        batch.append(example)
        characters += len(example.document) + sum(map(len, example.references))
        if characters >= _BATCH_CHARACTERS:
            yield batch
            batch, characters = [], 0
    if batch:
        yield batch


def _row(example: Example, sentences: list[str], extract: Extract) -> dict[str, object]:
    warning = None
    if is_blank(example.document):
        warning = "blank document"
    elif not example.references:
        warning = "blank summary"
    elif not extract.picks:
        warning = "no shared word"
    picked = set(extract.picks)
    return {
        "id": example.id,
        "sentences": sentences,
        "labels": [int(index in picked) for index in range(len(sentences))],
        "picks": extract.picks,
        # A hard-wrapped sentence holds line breaks, and here a line is a sentence.
        "summary": "\n".join(" ".join(sentences[pick].split()) for pick in extract.picks),
        "score": round(100 * float(extract.score), 3),
        "warning": warning,
    }
