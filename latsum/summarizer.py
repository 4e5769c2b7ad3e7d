"""The Python API."""

import sys
from collections.abc import Iterable, Iterator, Mapping
from numbers import Real
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self, TypeGuard, overload

import numpy as np

from latsum.corpus.formats.rows import Row
from latsum.errors import LatsumError
from latsum.models.extractive.choosers import load_chooser
from latsum.models.extractive.choosing import Chooser, Length
from latsum.summarizing import InputText, summarize
from latsum.summary import Summary

if TYPE_CHECKING:
    import pandas as pd


class Summarizer:
    """Extractive summaries: `Summarizer.load()(text)`.

    Each method takes at most one length: `sentences`, a budget of `words`, or a `ratio` of the
    document's sentences. With none, the model chooses.
    """

    def __init__(self, chooser: Chooser, sentence_per_line: bool | None = None) -> None:
        self._chooser, self._sentence_per_line = chooser, sentence_per_line

    @classmethod
    def load(
        cls,
        model: str | Path | None = None,
        *,
        language: str | None = None,
        sentence_per_line: bool | None = None,
        trigram_blocking: bool = False,
    ) -> Self:
        """`model` is a model's folder, or shipped (the default), leadN, lexrank or textrank.

        A trained model remembers its language, and whether each line is a sentence.
        """
        chooser = load_chooser(model, language=language, trigram_blocking=trigram_blocking)
        return cls(chooser, sentence_per_line)

    def __call__(
        self,
        text: str,
        *,
        sentences: int | None = None,
        words: int | None = None,
        ratio: float | None = None,
    ) -> Summary:
        """One text's summary. A blank or missing text gives an empty one, with a warning."""
        if not isinstance(text, str) and not _is_missing(text):
            raise LatsumError(
                f"Expected one string, not a {type(text).__name__}. For several, use batch()."
            )
        (summary,) = self._run([_source("The text", text)], Length(sentences, words, ratio))
        return summary

    def stream(
        self,
        texts: Iterable[object],
        *,
        sentences: int | None = None,
        words: int | None = None,
        ratio: float | None = None,
    ) -> Iterator[Summary]:
        """Each text's summary, in order, holding only a few texts at a time.

        A text is a string, a list of sentences, or a missing value such as None or NaN.
        """
        if isinstance(texts, str | bytes | Mapping) or hasattr(texts, "columns"):
            raise LatsumError(
                f"Expected a list or one column of texts, not a {type(texts).__name__}."
            )
        labelled = texts.items() if _is_series(texts) else enumerate(texts)
        sources = (_source(f"Row {label}", text) for label, text in labelled)
        return self._run(sources, Length(sentences, words, ratio))

    @overload
    def batch(self, texts: "pd.Series[Any]", **length: Any) -> "pd.Series[Any]": ...

    @overload
    def batch(self, texts: Iterable[object], **length: Any) -> list[Summary]: ...

    def batch(self, texts: Any, **length: Any) -> Any:
        """As `stream`, but all at once: a list, or for a pandas Series one with the same index."""
        summaries = list(self.stream(texts, **length))
        if not _is_series(texts):
            return summaries
        return sys.modules["pandas"].Series(summaries, texts.index, dtype=object, name="summary")

    def _run(self, sources: Iterable[InputText], length: Length) -> Iterator[Summary]:
        results = summarize(sources, self._chooser, length, self._sentence_per_line)
        return (summary for _, summary in results)


def _source(place: str, cell: object) -> InputText:
    if isinstance(cell, tuple | np.ndarray):  # pandas reads Parquet's lists as arrays
        cell = list(cell)
    if _is_missing(cell):
        cell = None
    elif not isinstance(cell, str | list | Real):
        raise LatsumError(f"{place} holds a {type(cell).__name__} where text is needed.")
    row = Row(1, place, {"text": cell})
    is_list = isinstance(cell, list)  # a string stays as it is, since offsets point into it
    return InputText(place, row.document("text") if is_list else row.text("text"), is_list)


# pandas is slow to import, and whoever passes one of its objects has imported it.
def _is_series(value: object) -> "TypeGuard[pd.Series[Any]]":
    return "pandas" in sys.modules and isinstance(value, sys.modules["pandas"].Series)


def _is_missing(value: object) -> bool:
    if "pandas" in sys.modules:
        return sys.modules["pandas"].isna(value) is True
    return value is None or (isinstance(value, Real) and value != value)
