"""Documents and references as sentences of tokens, which for English have See et al.'s form."""

import re
from typing import NamedTuple

from latsum.languages import check_language, lower_case
from latsum.text import pretokenized, sentences
from latsum.text.characters import has_word
from latsum.text.pretokenized import is_tokenized
from latsum.text.words import tokenize_sentence

__all__ = ["Sentence", "is_tokenized", "split_sentences", "tokenize_document", "tokenize_reference"]

_END_TOKENS = frozenset([".", "!", "?", "...", "'", "''", "`", "``", ")"])
_OTHER_END_TOKENS = frozenset('"…।॥؟۔։')
_LINE = re.compile(r"\S(?:[^\r\n]*\S)?")


class Sentence(NamedTuple):
    """`tokens` is lower case and joined by single spaces; `document[start:end]` is its source."""

    tokens: str
    start: int
    end: int


def split_sentences(
    text: str, language: str = "en", *, sentence_per_line: bool = False
) -> list[tuple[int, int]]:
    """The span of each sentence of one text, raw or tokenized."""
    return _sentence_spans(text, is_tokenized([text]), language, sentence_per_line)


def tokenize_document(
    text: str, *, tokenized: bool, language: str = "en", sentence_per_line: bool = False
) -> list[Sentence]:
    """Split a document into sentences. `tokenized` is `is_tokenized` of the whole corpus."""
    spans = _sentence_spans(text, tokenized, language, sentence_per_line)
    # Most tokenized text has no whitespace but single spaces, and so needs no work.
    if tokenized and language == "en" and text.isprintable() and "  " not in text:
        return [Sentence(text[start:end], start, end) for start, end in spans]
    return [Sentence(_tokens(text[a:b], tokenized, language), a, b) for a, b in spans]


def tokenize_reference(text: str, *, tokenized: bool, language: str = "en") -> list[str]:
    """Turn a summary into sentences that each have an end mark.

    Each line is one sentence, but raw text on a single line is split like a document.
    """
    lines = [line for line in text.split("\n") if has_word(line)]
    if tokenized:
        parts = [_tokens(line, tokenized, language) for line in lines]
    else:
        documents = (tokenize_document(line, tokenized=False, language=language) for line in lines)
        split = [[sentence.tokens for sentence in document] for document in documents]
        parts = split[0] if len(split) == 1 else [" ".join(line) for line in split]
    return [part if _has_end_mark(part, language) else f"{part} ." for part in parts]


def _tokens(sentence: str, tokenized: bool, language: str) -> str:
    """One sentence's tokens, joined by single spaces."""
    if language == "en":
        return " ".join(sentence.split()) if tokenized else tokenize_sentence(sentence)
    if tokenized:
        return " ".join(lower_case(sentence, language).split())
    from latsum.text import other_words  # English does without `regex`

    return other_words.tokenize_sentence(sentence, language)


def _sentence_spans(
    text: str, tokenized: bool, language: str, sentence_per_line: bool
) -> list[tuple[int, int]]:
    check_language(language)
    if sentence_per_line:
        return [line.span() for line in _LINE.finditer(text) if has_word(line[0])]
    if language != "en":
        from latsum.text import other_sentences

        return other_sentences.sentence_spans(text, language)
    return list(pretokenized.sentence_spans(text)) if tokenized else sentences.sentence_spans(text)


def _has_end_mark(tokens: str, language: str) -> bool:
    last = tokens.rpartition(" ")[2]
    if language != "en" and last in _OTHER_END_TOKENS:
        return True
    return last in _END_TOKENS or not last.strip(".!?")
