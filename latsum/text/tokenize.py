"""Documents and references as sentences in See et al.'s form."""

from typing import NamedTuple

from latsum.text import pretokenized
from latsum.text.pretokenized import is_tokenized

__all__ = ["Sentence", "is_tokenized", "tokenize_document", "tokenize_reference"]

_END_TOKENS = frozenset([".", "!", "?", "...", "'", "''", "`", "``", ")"])


class Sentence(NamedTuple):
    """`tokens` is lower case and joined by single spaces; `document[start:end]` is its source."""

    tokens: str
    start: int
    end: int


def tokenize_document(text: str, *, tokenized: bool) -> list[Sentence]:
    """Split a document into sentences. `tokenized` is `is_tokenized` of the whole corpus."""
    if not tokenized:
        raise NotImplementedError
    spans = pretokenized.sentence_spans(text)
    if text.isprintable() and "  " not in text:  # single spaces are its only whitespace
        return [Sentence(text[start:end], start, end) for start, end in spans]
    return [Sentence(" ".join(text[start:end].split()), start, end) for start, end in spans]


def tokenize_reference(text: str, *, tokenized: bool) -> list[str]:
    """Turn a summary into sentences that each have an end mark: one for each of its lines."""
    if not tokenized:
        raise NotImplementedError
    lines = [line.split() for line in text.split("\n") if any(map(str.isalnum, line))]
    return [" ".join(line if line[-1] in _END_TOKENS else [*line, "."]) for line in lines]
