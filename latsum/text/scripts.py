"""Whether texts suit the language that was named for them."""

import re
from collections.abc import Sequence
from typing import Literal

from latsum.errors import LatsumError
from latsum.languages import CHARACTER_SCRIPTS, KANA, UNSPACED_ALPHABETS
from latsum.messages import name_rows, warn_about_rows

ScriptFault = Literal["unspaced", "discarded"] | None

_NO_WORDS = (
    "a text is in an alphabet without spaces between words, such as Thai. "
    "latsum cannot find the words of such a script"
)
_SAMPLE_CHARACTERS = 2000
_LETTER = re.compile(r"[^\W\d_]")
_ASCII_TOKEN = re.compile(r"[A-Za-z0-9]")
_OTHER_TOKEN = re.compile(r"[^\W\x00-\x7f]")
_CHARACTER = re.compile(f"[{CHARACTER_SCRIPTS}]")
_KANA = re.compile(f"[{KANA}]")
_LATIN_WORD = re.compile("[A-Za-z]+")
_UNSPACED_ALPHABET = re.compile(f"[{UNSPACED_ALPHABETS}]")


def chinese_or_japanese(text: str) -> Literal["zh", "ja"] | None:
    """Their scripts tell them apart: about half of Japanese is kana."""
    if text.isascii() or not _CHARACTER.search(text):
        return None
    # They borrow Latin words freely, and such a word says about as much as two characters.
    if not _is_mostly(_CHARACTER, _LATIN_WORD.sub("aa", text)):
        return None
    return "ja" if 20 * len(_KANA.findall(text)) > len(_CHARACTER.findall(text)) else "zh"


def is_unspaced_alphabet(text: str) -> bool:
    """As Thai is. Its characters, unlike Chinese ones, are too few to stand for words."""
    return _is_mostly(_UNSPACED_ALPHABET, text)


def _is_mostly(script: re.Pattern[str], text: str) -> bool:
    if text.isascii() or not script.search(text):
        return False
    sample = _sample(text)
    return 2 * len(script.findall(sample)) > len(_LETTER.findall(sample))


def is_mostly_discarded(text: str) -> bool:
    """Whether the official ROUGE tokens, which are ASCII, would leave out most of the text."""
    if text.isascii() or not _OTHER_TOKEN.search(text):
        return False
    sample = _sample(text)
    return len(_OTHER_TOKEN.findall(sample)) > len(_ASCII_TOKEN.findall(sample))


def script_fault(texts: Sequence[str], language: str) -> ScriptFault:
    """What keeps ROUGE from reading one row's texts, if anything."""
    if any(map(is_unspaced_alphabet, texts)):
        return "unspaced"
    return "discarded" if language == "en" and any(map(is_mostly_discarded, texts)) else None


def check_scripts(
    ids: Sequence[str], rows: Sequence[Sequence[str]], language: str, *, setting: str
) -> None:
    """Refuse or warn about a table whose rows are lists of texts."""
    faults = [script_fault(texts, language) for texts in rows]
    refuse_unspaced(ids, faults)
    warn_about_scripts(ids, faults, setting=setting)


def refuse_unspaced(ids: Sequence[str], faults: Sequence[ScriptFault]) -> None:
    """A few such rows are strays, and get only a warning."""
    unspaced = [fault == "unspaced" for fault in faults]
    if 2 * sum(unspaced) > len(faults):
        raise LatsumError(f"{name_rows(ids, unspaced)}, {_NO_WORDS}.")


def warn_about_scripts(ids: Sequence[str], faults: Sequence[ScriptFault], *, setting: str) -> None:
    """`setting` is where the user names the language."""
    unspaced = [fault == "unspaced" for fault in faults]
    warn_about_rows(ids, unspaced, f"{_NO_WORDS}, so leave these rows out.")
    warn_about_rows(
        ids,
        [fault == "discarded" for fault in faults],
        "most of a text is discarded, because the official ROUGE reads only ASCII letters and "
        f"digits. For the Unicode mode, name the language with {setting}.",
    )


def _sample(text: str) -> str:
    """Characters from all through the text, so that a preface in English decides nothing."""
    return text[:: len(text) // _SAMPLE_CHARACTERS + 1]
