"""ROUGE's words and stems: the official ones for English, else Unicode words and Snowball."""

import re
from collections.abc import Callable
from functools import cache, lru_cache
from typing import TYPE_CHECKING

from latsum.languages import LANGUAGES, OTHER, check_language, lower_case
from latsum.rouge.stems import stem

if TYPE_CHECKING:
    import regex

_ASCII_WORD = re.compile(r"[A-Za-z0-9]+")


def words(text: str, language: str) -> list[str]:
    """The text's runs of letters and digits, in lower case. English keeps only ASCII ones."""
    if language == "en":
        if text.isascii():
            return _ASCII_WORD.findall(text.lower())
        return [word.lower() for word in _ASCII_WORD.findall(text)]
    return list(_unicode_word().findall(lower_case(text, language)))


@cache
def stemmer(language: str) -> Callable[[str], str]:
    """The function from one of `words` to its stem. It remembers its results."""
    if check_language(language) == "en":
        return stem
    if language == OTHER:
        return str
    from Stemmer import Stemmer

    snowball = Stemmer(LANGUAGES[language], maxCacheSize=0)
    return lru_cache(maxsize=2**18)(lambda word: snowball.stemWord(word) or word)


@cache
def _unicode_word() -> "regex.Pattern[str]":
    import regex

    # Marks are accents and Indic vowels. Persian and Indic words also hold zero-width joiners.
    return regex.compile(r"[\p{L}\p{N}](?:[\u200c\u200d]*+[\p{L}\p{M}\p{N}]++)*+")
