"""A document's sentences as a model sees them, in training and in `summarize` alike."""

from bisect import bisect_right
from collections.abc import Iterable, Iterator, Sequence
from statistics import median
from typing import NamedTuple

from latsum.structure.cues import word_count
from latsum.structure.document import PROSE, Block, Kind, StructuredDocument, blanked
from latsum.structure.layout import WIDEST_WRAPPING
from latsum.text import tokenize
from latsum.text.characters import has_word
from latsum.text.layout import Span, spans_of

# These have no sentences, and would only shift the places and the word counts of the real ones.
_UNREAD = frozenset([Kind.CONTENTS, Kind.TABLE, Kind.CODE, Kind.FURNITURE, Kind.MARKUP])
_LONGEST_SENTENCE, _LONGEST_WITH_NO_MARK = 200, 50  # words


class Split(NamedTuple):
    """Each list has an item for each sentence."""

    spans: list[Span]
    originals: list[str]  # as written, but with spaces for any page furniture within
    tokens: list[str]
    kinds: list[Kind]
    blocks: list[int]  # the number of the block in which it starts


def split_document(
    document: StructuredDocument,
    *,
    tokenized: bool,
    language: str,
    sentence_per_line: bool | None,
    token_language: str | None = None,
    abbreviations: Sequence[str] = (),
) -> Split:
    """With None for `sentence_per_line`, only the lines of a long run with no end marks are."""
    blocks = document.blocks
    unread = _UNREAD if _has_prose(document.text, blocks) else ()
    hidden = [block for block in blocks if block.kind in unread]
    if tokenized or not blocks:  # in token form, `#` is a pound sign and `|` a word
        hidden = [block for block in hidden if document.text.startswith("```", block.start)]
        blocks = [Block(Kind.PARAGRAPH, 0, len(document.text))]
    text = blanked(document.text, hidden)
    read = None if tokenized else spans_of(block for block in blocks if block.kind not in unread)
    spans = tokenize.find_sentences(
        text, tokenized, language, bool(sentence_per_line), abbreviations, read
    )
    if sentence_per_line is None:
        spans = list(_with_runs_cut_at_lines(text, spans))
    sentences = tokenize.tokenize_spans(
        text, spans, tokenized=tokenized, language=token_language or language
    )
    ends = [block.end for block in blocks[:-1]]
    numbers = [bisect_right(ends, start) for start, _ in spans]
    return Split(
        spans,
        [text[start:end] for start, end in spans],
        [sentence.tokens for sentence in sentences],
        [blocks[number].kind for number in numbers],
        numbers,
    )


def most_words(text: str) -> int:
    """The most that a real sentence of this text is likely to have."""
    if any(mark in text for mark in "。！？"):
        return 2 * _LONGEST_SENTENCE  # each character counts, and a word has about two
    has_mark = any(mark in text for mark in ".!?।؟։")
    return _LONGEST_SENTENCE if has_mark else _LONGEST_WITH_NO_MARK


def _has_prose(text: str, blocks: Iterable[Block]) -> bool:
    return any(block.kind in PROSE and has_word(text[block.start : block.end]) for block in blocks)


def _with_runs_cut_at_lines(text: str, spans: Iterable[Span]) -> Iterator[Span]:
    """Chats and subtitles end a sentence with the line, and would else be one long sentence."""
    most = most_words(text)
    for start, end in spans:
        run = text[start:end]
        is_long = end - start > most and "\n" in run and word_count(run, 1) > most
        if is_long and not (most >= _LONGEST_SENTENCE and _is_hard_wrapped(run)):
            lines = tokenize.split_sentences(run, sentence_per_line=True)
            yield from ((start + first, start + last) for first, last in lines)
        else:
            yield start, end


def _is_hard_wrapped(run: str) -> bool:
    widths = [len(line) for line in run.split("\n") if line.strip()]
    return max(widths) <= min(WIDEST_WRAPPING, 1.25 * median(widths))
