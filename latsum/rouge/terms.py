"""ROUGE's words and stems: the official ones for English, else Unicode words and Snowball."""

import re
from collections.abc import Callable
from functools import cache, lru_cache
from importlib import import_module
from typing import TYPE_CHECKING

from latsum.languages import LANGUAGES, check_language, lower_case
from latsum.rouge.stems import stem

if TYPE_CHECKING:
    import regex

_ASCII_WORD = re.compile(r"[A-Za-z0-9]+")
_INVISIBLE = re.compile("[\xad\u2060]")  # a soft hyphen or a word joiner parts no word
_LONGEST_STEMMED = 100


def words(text: str, language: str) -> list[str]:
    """The text's runs of letters and digits, in lower case. English keeps only ASCII ones."""
    if language == "en":
        if text.isascii():
            return _ASCII_WORD.findall(text.lower())
        return [word.lower() for word in _ASCII_WORD.findall(text)]
    return _unicode_word().findall(lower_case(_INVISIBLE.sub("", text), language))


@cache
def stemmer(language: str) -> Callable[[str], str]:
    """The function from one of `words` to its stem. It remembers its results."""
    if check_language(language) == "en":
        return stem
    # `snowballstemmer.stemmer` would switch to PyStemmer, of any version, wherever that is found.
    name = LANGUAGES[language]
    snowball = getattr(import_module(f"snowballstemmer.{name}_stemmer"), f"{name.title()}Stemmer")

    @lru_cache(maxsize=2**19)
    def snowball_stem(word: str) -> str:
        # A stemmer keeps its word as state, so threads cannot share one.
        return (len(word) <= _LONGEST_STEMMED and snowball().stemWord(word)) or word

    return snowball_stem


@cache
def _unicode_word() -> "regex.Pattern[str]":
    import regex

    # Marks are accents and Indic vowels. Persian and Indic words also hold zero-width joiners.
    return regex.compile(r"[\p{L}\p{N}](?:[\u200c\u200d]*+[\p{L}\p{M}\p{N}]++)*+")
