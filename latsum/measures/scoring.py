"""The chosen measures on rows that were prepared for ROUGE, for `latsum score` and the API."""

from collections.abc import Sequence
from itertools import compress
from typing import Any, NamedTuple

import numpy as np

from latsum.corpus.break_marks import marks_as_breaks
from latsum.measures.catalogue import Choice
from latsum.measures.measure import Texts, mean_with_interval
from latsum.rouge.scores import Floats, Prepared
from latsum.text.characters import normalise_letters
from latsum.text.tokenize import split_sentences


class Measured(NamedTuple):
    columns: dict[str, Floats]  # for every row that was given, with NaN where it has no score
    signature: str

    def report(self) -> dict[str, Any]:
        known = {name: row for name, row in self.columns.items() if not np.isnan(row).all()}
        means = {name: mean_with_interval(values) for name, values in known.items()}
        return {"columns": means, "signature": self.signature}


def measure_rows(
    choices: Sequence[Choice], rows: Prepared, documents: Sequence[str] | None, *, literal: bool
) -> dict[str, Measured]:
    """`documents` has one for each row that was given, in any layout."""
    # Every model loads first, so that a misspelt name costs no finished work.
    measures = {choice.name: choice.load(rows.language) for choice in choices}
    sources = None
    if documents is not None and any(choice.entry.reads_documents for choice in choices):
        sources = [_as_lines(text, rows.language) for text in compress(documents, rows.kept)]
    texts = Texts(rows.ids, *rows.as_written(), sources, literal)
    return {
        name: Measured(
            {
                column: rows.for_every_row(values.round(3))
                for column, values in measure.score(texts).items()
            },
            measure.signature + "|text:literal" * literal,
        )
        for name, measure in measures.items()
    }


def _as_lines(document: str, language: str) -> str:
    text = normalise_letters(marks_as_breaks(document))
    spans = split_sentences(text, language)
    return "\n".join(" ".join(text[start:end].split()) for start, end in spans)
