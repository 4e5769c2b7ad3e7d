"""Which of a document's sentences may stand in a summary."""

import re
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache

from latsum.structure.document import PROSE
from latsum.text.characters import has_word

_FIELD_TOKENS = 12
_is_word = lru_cache(maxsize=2**16)(has_word)

# These match tokens. `by . sam example . updated : . 09:00 est , 1 may 2013 .` is one sentence
# in raw text, and four in tokenized text.
_LABEL = re.compile(r"(?:by|(?:published|updated|created) :)(?:$| \.$| \. )")
_FIELD = re.compile(
    r"(?:last )?(?:published|updated|created) (?::|at) .*(?:\d:\d\d|\b(?:19|20)\d\d\b)"
    r"|\d\d?:\d\d \w+ , \d|follow @"
)
# These match the original.
_LABEL_PARAGRAPH = re.compile(r"(?:by|published:|updated:)(?:[ \r]*\n){2}", re.IGNORECASE)
_AUTHORS = re.compile(r"By(?: +(?:[A-ZÀ-Þ]\S*+|and|for|in))++(?:(?<![.!?])| \.)")


def eligible_sentences(
    sentences: Sequence[str], originals: Sequence[str], kinds: Sequence[str]
) -> list[bool]:
    """Prose that was not said before. Failing that, any words; failing that, the first scrap."""
    bylines = _bylines(sentences, originals)
    prose = (
        sentence if kind in PROSE and not in_byline else ""
        for sentence, kind, in_byline in zip(sentences, kinds, bylines, strict=True)
    )
    for candidates in (prose, sentences):
        if any(novel := list(_says_something_new(candidates))):
            return novel
    return [index == 0 for index in range(len(sentences))]


def _says_something_new(sentences: Iterable[str]) -> Iterator[bool]:
    seen = {""}
    for sentence in sentences:
        words = " ".join(filter(_is_word, sentence.split()))
        yield words not in seen
        seen.add(words)


def _bylines(sentences: Sequence[str], originals: Sequence[str]) -> Iterator[bool]:
    in_byline = value_is_due = False
    for sentence, original in zip(sentences, originals, strict=True):
        is_field = sentence.count(" ") <= _FIELD_TOKENS and bool(
            value_is_due
            or (in_byline and sentence.startswith("and "))
            or _FIELD.match(sentence)
            or _AUTHORS.fullmatch(original)
        )
        in_byline = is_field or bool(_LABEL.match(sentence) or _LABEL_PARAGRAPH.match(original))
        value_is_due = in_byline and (sentence == "and ." or bool(_LABEL.fullmatch(sentence)))
        yield in_byline
