"""What `latsum label` writes: a row of labels for each row of the table, in its order."""

from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING

from latsum.cli.label_input import Example
from latsum.corpus.records import is_blank
from latsum.errors import LatsumError
from latsum.rouge.search import Extract, Method, SearchTooLargeError, best_extracts
from latsum.row_warnings import warn_about_rows

if TYPE_CHECKING:
    import pyarrow as pa

_BATCH_CHARACTERS = 1_000_000
_WARNINGS = {
    "blank document": "the document is blank",
    "blank summary": "the summary is blank",
    "no shared word": "the summary shares no word with its document",
}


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
) -> Iterator[dict[str, object]]:
    ids, warnings = [], []
    for batch in _batches(examples):
        documents = [example.sentences(language, sentence_per_line) for example in batch]
        references = [example.references or [""] for example in batch]
        extracts = best_extracts(documents, references, method, max_sentences, language)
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
