"""Sentence boundaries in languages other than English: layout first, then each language's rules."""

import re
import unicodedata
from collections.abc import Iterator
from functools import cache

import regex

from latsum.text.characters import has_word
from latsum.text.layout import block_spans
from latsum.text.sentence_rules import BEFORE_NUMBERS, SentenceRules, sentence_rules

_CONTEXT = 40  # characters on each side of a break that decide whether it stands

# Quotes open and close with different marks in different languages, so position decides.
_CLOSERS = r"""(?:["'“”‘’«»‹›)\]*_\u200e\u200f]|\[\d{1,3}\]|\s(?:''|[»›)])(?!\w))*+"""
_LAST_WORD = regex.compile(r"(?r)(?:[\p{L}\p{N}][\p{L}\p{M}\p{N}]*(?:[.,:'’](?=\w))?)+(?= ?$)")
_NEXT_WORD = regex.compile(r"[^\p{L}\p{N}]*+([\p{L}\p{M}\p{N}]++)(\.?)")
_ONE_LETTER = regex.compile(r"\p{L}")
_DOTTED = regex.compile(r"(?:(?:\p{L}\p{M}*){1,2}\.)+(?:(?:\p{L}\p{M}*){1,2}|eks)")
_AFTER_INITIAL = regex.compile(r"(?<!\w)\p{L} ?\.\s*\p{L} ?$")
_YEAR = re.compile(r"\d\s+[гr] ?$")
_ROMAN = re.compile(r"[IVX]+")
_ORDINAL = re.compile(r"\d{1,3}|\d\d?\.\d\d?")


def sentence_spans(text: str, language: str) -> list[tuple[int, int]]:
    """The span of each sentence. Every letter and digit lies in one, and each holds some."""
    return [
        (block_start + start, block_start + end)
        for block_start, block_end in block_spans(text)
        for start, end in _split_block(text[block_start:block_end], language)
    ]


@cache
def _rules(language: str) -> tuple[SentenceRules, re.Pattern[str]]:
    rules = sentence_rules(language)
    marks = f"[{rules.end_marks}]"
    # Were the last space required, a long run of marks would be tried again from each of them.
    return rules, re.compile(rf"({marks}(?:\s?{marks})*+){_CLOSERS}(\s*+)")


def _split_block(block: str, language: str) -> Iterator[tuple[int, int]]:
    if not has_word(block):
        return
    rules, sentence_end = _rules(language)
    cased = not block.islower()
    start = len(block) - len(block.lstrip())
    searched, seen_word = start, False
    for end in sentence_end.finditer(block):
        seen_word = seen_word or has_word(block[searched : end.start()])
        searched = end.end()
        following = _normalised(block[end.end() : end.end() + _CONTEXT])
        # Indic text often leaves out the space after a danda.
        if seen_word and (end[2] or end[1] in "।॥") and _may_open(following, cased):
            tail = _normalised(block[max(start, end.start() - _CONTEXT) : end.start()])
            if end[1] != "." or _stop_ends_sentence(tail, following, rules):
                yield start, end.start(2)
                start, seen_word = end.end(), False
    yield start, len(block.rstrip())


def _normalised(text: str) -> str:
    return unicodedata.normalize("NFC", text)


def _may_open(following: str, cased: bool) -> bool:
    word = _NEXT_WORD.match(following)
    if word is None or following.startswith((",", ";", ":")):
        return False
    return not (cased and word[1][0].isalpha() and word[1].islower())


def _stop_ends_sentence(tail: str, following: str, rules: SentenceRules) -> bool:
    last, first = _LAST_WORD.search(tail), _NEXT_WORD.match(following)
    if last is None or first is None:
        return True
    word, next_word = str(last[0]), str(first[1])
    if tail.strip().isdigit() and len(word) <= 3:  # a list's number
        return False
    if rules.dotted_ordinals and _ROMAN.fullmatch(word):
        return next_word in rules.openers
    if rules.dotted_ordinals and _ORDINAL.fullmatch(word):
        if rules.openers:
            return next_word in rules.openers
        return next_word[0].isupper()
    if next_word[0].isdigit() and word.lower() in BEFORE_NUMBERS:
        return False
    before_initial = bool(first[2] and _ONE_LETTER.fullmatch(next_word))
    if _YEAR.search(tail):  # `1990 г.` may end a sentence, though `г. Москва` does not
        return not before_initial
    if word in rules.abbreviations or (word.istitle() and word.lower() in rules.abbreviations):
        return False
    if _ONE_LETTER.fullmatch(word):
        # A lower-case letter on its own may be a word, as Italian `è` is.
        is_word = word.islower() and not before_initial and not _AFTER_INITIAL.search(tail)
        return is_word or next_word in rules.openers
    return not _DOTTED.fullmatch(word) or next_word in rules.openers
