"""Documents and references as sentences of tokens, which for English have See et al.'s form."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from typing import NamedTuple

from latsum.languages import check_language, lower_case
from latsum.text import sentences
from latsum.text.characters import has_word
from latsum.text.words import tokenize_sentence

SAMPLE_DOCUMENTS = 200
SAMPLE_CHARACTERS = 5000

# A whole token `.`, `!` or `?` with the closing tokens after it, or a line break.
# The pattern opens with one character class, which lets `re` skip ahead to it quickly.
_SENTENCE_END = re.compile(
    r"[.!?\n](?:(?<=\n)|(?<!\S.)(?!\S)(?:[^\S\n]++(?:''|[.!?')])(?!\S))*+)",
)
_FREE_MARK = re.compile(r"(?<!\S)[.,!?;](?!\S)")
# Full stops are counted only after a long word: tokenized text keeps those of `mr.` and `calif.`.
_ATTACHED_MARK = re.compile(r"""\w[,!?;](?!\S)|[^\W\d]{6}\.(?!\S)|\w\.$|["“”]|\wn['’]t\b""", re.M)


def is_tokenized(texts: Sequence[str]) -> bool:
    """Whether a corpus is in lower case with its punctuation set apart, judged from a sample."""
    step = max(1, len(texts) // SAMPLE_DOCUMENTS)
    sample = "\n".join(texts[i][:SAMPLE_CHARACTERS] for i in range(0, len(texts), step))
    # The published corpus has a stray capital in about one article of 300.
    if next(islice(filter(str.isupper, sample), len(sample) // 1000, None), None):
        return False
    return len(_FREE_MARK.findall(sample)) > 10 * len(_ATTACHED_MARK.findall(sample))


def sentence_spans(text: str) -> Iterator[tuple[int, int]]:
    """The span of each sentence, without the whitespace around it."""
    start = 0
    for end in [match.end() for match in _SENTENCE_END.finditer(text)] + [len(text)]:
        piece = text[start:end].lstrip()
        if piece:
            start = end - len(piece)
            yield start, start + len(piece.rstrip())
        start = end


_END_TOKENS = frozenset([".", "!", "?", "...", "'", "''", "`", "``", ")"])
_OTHER_END_TOKENS = frozenset('"…।॥؟۔։。！？')
_LINE = re.compile(r"\S(?:[^\r\n]*\S)?")


class Sentence(NamedTuple):
    """`tokens` is lower case and joined by single spaces; `document[start:end]` is its source."""

    tokens: str
    start: int
    end: int


def split_sentences(
    text: str,
    language: str = "en",
    *,
    sentence_per_line: bool = False,
    abbreviations: Sequence[str] = (),
) -> list[tuple[int, int]]:
    """The span of each sentence of one text, raw or tokenized."""
    return find_sentences(text, is_tokenized([text]), language, sentence_per_line, abbreviations)


def tokenize_document(
    text: str,
    *,
    tokenized: bool,
    language: str = "en",
    sentence_per_line: bool = False,
    abbreviations: Sequence[str] = (),
) -> list[Sentence]:
    """Split a document into sentences. `tokenized` is `is_tokenized` of the whole corpus."""
    spans = find_sentences(text, tokenized, language, sentence_per_line, abbreviations)
    return tokenize_spans(text, spans, tokenized=tokenized, language=language)


def tokenize_spans(
    text: str, spans: Iterable[tuple[int, int]], *, tokenized: bool, language: str
) -> list[Sentence]:
    # Most tokenized text has no whitespace but single spaces, and so needs no work.
    if tokenized and language == "en" and text.isprintable() and "  " not in text:
        return [Sentence(text[start:end], start, end) for start, end in spans]
    return [Sentence(_tokens(text[a:b], tokenized, language), a, b) for a, b in spans]


def tokenize_reference(
    text: str,
    *,
    tokenized: bool,
    language: str = "en",
    may_lack_breaks: bool = False,
    abbreviations: Sequence[str] = (),
) -> list[str]:
    """Turn a summary into sentences that each have an end mark.

    Each line is one sentence, but raw text on a single line is split like a document. So is
    tokenized text, if its corpus `may_lack_breaks`.
    """
    lines = [line for line in text.split("\n") if has_word(line)]
    if tokenized and not (may_lack_breaks and len(lines) == 1):
        parts = [_tokens(line, tokenized, language) for line in lines]
    else:
        documents = (
            tokenize_document(
                s, tokenized=tokenized, language=language, abbreviations=abbreviations
            )
            for s in lines
        )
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


def find_sentences(
    text: str,
    tokenized: bool,
    language: str,
    sentence_per_line: bool,
    abbreviations: Sequence[str] = (),
    blocks: Iterable[tuple[int, int]] | None = None,
) -> list[tuple[int, int]]:
    """`blocks` stand for the text's own layout, where a reader knows it better."""
    check_language(language)
    if sentence_per_line:
        return [line.span() for line in _LINE.finditer(text) if has_word(line[0])]
    if tokenized and language == "en":
        return list(sentence_spans(text))
    return sentences.sentence_spans(text, language, abbreviations, blocks)


def _has_end_mark(tokens: str, language: str) -> bool:
    last = tokens.rpartition(" ")[2]
    if language != "en" and last in _OTHER_END_TOKENS:
        return True
    return last in _END_TOKENS or not last.strip(".!?")
