"""Documents and references as sentences in See et al.'s form."""

from typing import NamedTuple

from latsum.text import pretokenized, sentences
from latsum.text.characters import has_word
from latsum.text.pretokenized import is_tokenized
from latsum.text.words import tokenize_sentence

__all__ = ["Sentence", "is_tokenized", "split_sentences", "tokenize_document", "tokenize_reference"]

_END_TOKENS = frozenset([".", "!", "?", "...", "'", "''", "`", "``", ")"])


class Sentence(NamedTuple):
    """`tokens` is lower case and joined by single spaces; `document[start:end]` is its source."""

    tokens: str
    start: int
    end: int


def split_sentences(text: str) -> list[tuple[int, int]]:
    """The span of each sentence of one text, raw or tokenized."""
    if is_tokenized([text]):
        return list(pretokenized.sentence_spans(text))
    return sentences.sentence_spans(text)


def tokenize_document(text: str, *, tokenized: bool) -> list[Sentence]:
    """Split a document into sentences. `tokenized` is `is_tokenized` of the whole corpus."""
    if not tokenized:
        return [
            Sentence(tokenize_sentence(text[start:end]), start, end)
            for start, end in sentences.sentence_spans(text)
        ]
    spans = pretokenized.sentence_spans(text)
    if text.isprintable() and "  " not in text:  # single spaces are its only whitespace
        return [Sentence(text[start:end], start, end) for start, end in spans]
    return [Sentence(" ".join(text[start:end].split()), start, end) for start, end in spans]


def tokenize_reference(text: str, *, tokenized: bool) -> list[str]:
    """Turn a summary into sentences that each have an end mark.

    Each line is one sentence, but raw text on a single line is split like a document.
    """
    lines = [line for line in text.split("\n") if has_word(line)]
    if tokenized:
        parts = [" ".join(line.split()) for line in lines]
    else:
        split = [[s.tokens for s in tokenize_document(line, tokenized=False)] for line in lines]
        parts = split[0] if len(split) == 1 else [" ".join(line) for line in split]
    return [part if _has_end_mark(part) else f"{part} ." for part in parts]


def _has_end_mark(tokens: str) -> bool:
    last = tokens.rpartition(" ")[2]
    return last in _END_TOKENS or not last.strip(".!?")
