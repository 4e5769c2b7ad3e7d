"""Whether texts suit the language that was named for them."""

import re
from collections.abc import Sequence
from typing import Literal

from latsum.errors import LatsumError
from latsum.languages import check_language
from latsum.messages import name_rows, warn_about_rows

__all__ = [
    "check_language",
    "check_scripts",
    "is_mostly_discarded",
    "is_unspaced",
    "refuse_unspaced",
    "script_fault",
    "warn_about_scripts",
]

ScriptFault = Literal["unspaced", "discarded"] | None

_NO_WORDS = (
    "a text is in a script without spaces between words, such as Chinese, Japanese or Thai. "
    "latsum cannot find the words of such a script"
)
_SAMPLE_CHARACTERS = 2000
_LETTER = re.compile(r"[^\W\d_]")
_ASCII_TOKEN = re.compile(r"[A-Za-z0-9]")
_OTHER_TOKEN = re.compile(r"[^\W\x00-\x7f]")
_UNSPACED = re.compile(
    "[\u0e00-\u109f\u1780-\u17ff"  # Thai, Lao, Tibetan, Burmese and Khmer
    "\u3040-\u30ff\uff66-\uff9f"  # kana
    "\u3400-\u9fff\uf900-\ufaff\U00020000-\U000323af]"  # Chinese characters
)


def is_unspaced(text: str) -> bool:
    """Whether most of the text is in a script that puts no spaces between words."""
    if text.isascii():
        return False
    sample = _sample(text)
    unspaced = len(_UNSPACED.findall(sample))
    return unspaced > 0 and 2 * unspaced > len(_LETTER.findall(sample))


def is_mostly_discarded(text: str) -> bool:
    """Whether the official ROUGE tokens, which are ASCII, would leave out most of the text."""
    if text.isascii():
        return False
    sample = _sample(text)
    return len(_OTHER_TOKEN.findall(sample)) > len(_ASCII_TOKEN.findall(sample))


def script_fault(texts: Sequence[str], language: str) -> ScriptFault:
    """What keeps ROUGE from reading one row's texts, if anything."""
    if any(map(is_unspaced, texts)):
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
