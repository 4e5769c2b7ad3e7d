"""Which of a document's sentences may stand in a summary."""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache

from latsum.text.characters import has_word
from latsum.text.markup import without_markup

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


def eligible_sentences(sentences: Sequence[str], originals: Sequence[str]) -> list[bool]:
    """Prose that was not said before. Failing that, any words; failing that, the first scrap."""
    novel = list(_says_something_new(sentences))
    prose = [
        is_new and not is_byline and not _is_markup(original)
        for is_new, is_byline, original in zip(
            novel, _bylines(sentences, originals), originals, strict=True
        )
    ]
    if any(prose):
        return prose
    return novel if any(novel) else [index == 0 for index in range(len(sentences))]


def _is_markup(original: str) -> bool:
    if not original.startswith(("`", "~", "|", "!", "[", "<")):
        return False
    is_table_row = original.startswith("|") and original.endswith("|")  # away from its header
    return is_table_row or not has_word(without_markup(original))


def _says_something_new(sentences: Sequence[str]) -> Iterator[bool]:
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
