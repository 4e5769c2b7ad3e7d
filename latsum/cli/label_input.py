"""What `latsum label` reads: each row's document and references."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from latsum.corpus.limits import check_document, check_sentences
from latsum.corpus.records import is_blank
from latsum.corpus.tables import read_rows
from latsum.errors import LatsumError
from latsum.text.languages import refuse_unspaced, script_fault, warn_about_scripts
from latsum.text.tokenize import split_sentences


class Example(NamedTuple):
    id: str
    place: str  # for messages
    document: str
    listed: list[str] | None  # the sentences, if the cell is a list of them
    references: list[str]  # none is blank

    def sentences(self, language: str, sentence_per_line: bool) -> list[str]:
        """A list keeps even its blank items, so that the labels line up with it."""
        sentences = self.listed
        if sentences is None:
            spans = split_sentences(self.document, language, sentence_per_line=sentence_per_line)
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
                [text for text in references if not is_blank(text)],
            )


def inspect(examples: Examples, language: str) -> None:
    """Refuse or warn about the table now, before any label is written."""
    ids, faults, usable = [], [], False
    for example in examples:
        texts = [example.document, *example.references]
        for text in texts:
            check_document(text, example.place)
        ids.append(example.id)
        faults.append(script_fault(texts, language))
        usable = usable or (bool(example.references) and not is_blank(example.document))
    if not usable:
        raise LatsumError(
            f"{examples.path} has no row with both a document and a summary. "
            "Check --document-column and --summary-column."
        )
    refuse_unspaced(ids, faults)
    warn_about_scripts(ids, faults, setting="--language")
