"""What later stages know of the `tokenize` stage, without depending on the tokenizer's code."""

from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Literal

from pydantic import field_validator

from latsum.errors import LatsumError
from latsum.languages import check_language
from latsum.pipeline.base.tables import split_file, stream_column
from latsum.section import Section

LANGUAGE_SETTING = "`tokenize.language` in params.yaml"
DOCUMENT_COLUMNS = ("sentences", "originals", "kinds", "blocks")  # as `Document.of` takes them


class SourceParams(Section):
    source: Literal["file", "tables", "stories", "cnn_dailymail", "corpora"] = "tables"
    """file, tables (train*, validation*, test*), stories, cnn_dailymail or corpora"""

    @property
    def is_mixture(self) -> bool:
        return self.source == "corpora"

    def corpus_of(self, id_: str) -> str:
        return id_.partition("/")[0] if self.is_mixture else ""


class LanguageParams(Section):
    language: str = "en"
    """an ISO 639-1 code"""

    @field_validator("language")
    @classmethod
    def _is_known(cls, code: str) -> str:
        try:
            return check_language(code)
        except LatsumError as error:
            raise ValueError(str(error)) from error


class SplitterParams(LanguageParams):
    abbreviations: list[str] = []
    """your own, after which a sentence goes on, such as [Bhd., Kpt.]"""


class TextParams(SplitterParams):
    """What a model remembers."""

    sentence_per_line: bool = False
    """true if each line of a document is one sentence"""


def highlights_of(references: Sequence[str]) -> list[str]:
    """The sentences of all a document's references, in order. Pairs and rewards both count so."""
    return [highlight for reference in references for highlight in reference.split("\n")]


def word_counts(documents: Path) -> Counter[str]:
    counts = Counter[str]()
    for text in training_texts(documents):
        counts.update(text.split())
    return counts


def training_texts(documents: Path) -> Iterator[str]:
    """Each training document and its references, a sentence a line."""
    table = split_file(documents, "train")
    columns = stream_column(table, "sentences"), stream_column(table, "references")
    for sentences, references in zip(*columns, strict=True):
        yield "\n".join([*sentences, *references])
