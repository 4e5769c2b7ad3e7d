"""ROUGE's words and stems: the official ones for English, else Unicode words and Snowball."""

import re
from collections.abc import Callable
from functools import cache, lru_cache
from typing import TYPE_CHECKING

from latsum.languages import OTHER, STEMMED, UNSPACED_SCRIPTS, check_language, lower_case
from latsum.rouge.stems import stem

if TYPE_CHECKING:
    import regex

_ASCII_WORD = re.compile(r"[A-Za-z0-9]+")


def words(text: str, language: str) -> list[str]:
    """The text's runs of letters and digits, in lower case. English keeps only ASCII ones.

    In a script without spaces, each character is a word.
    """
    if language == "en":
        if text.isascii():
            return _ASCII_WORD.findall(text.lower())
        return [word.lower() for word in _ASCII_WORD.findall(text)]
    return list(_unicode_word().findall(lower_case(text, language)))


def spelt_in_ascii(text: str) -> str:
    """The text with a code for each word that English ROUGE would break or drop.

    A code ends in a digit, so that no stemmer changes it.
    """
    return "\n".join(
        " ".join(word if word.isascii() else f"0u{word.encode().hex()}0" for word in line_words)
        for line_words in (words(line, OTHER) for line in text.split("\n"))
    )


@cache
def stemmer(language: str) -> Callable[[str], str]:
    """The function from one of `words` to its stem. It remembers its results."""
    if check_language(language) == "en":
        return stem
    if language not in STEMMED:
        return str
    from Stemmer import Stemmer

    snowball = Stemmer(STEMMED[language], maxCacheSize=0)
    return lru_cache(maxsize=2**18)(lambda word: snowball.stemWord(word) or word)


@cache
def _unicode_word() -> "regex.Pattern[str]":
    import regex

    # Marks are accents and Indic vowels. Persian and Indic words also hold zero-width joiners.
    letter = rf"[[\p{{L}}\p{{M}}\p{{N}}]--[{UNSPACED_SCRIPTS}]]"
    return regex.compile(
        rf"(?V1)(?=[\p{{L}}\p{{N}}])(?:{letter}(?:[\u200c\u200d]*+{letter}++)*+|.\p{{M}}*+)"
    )
