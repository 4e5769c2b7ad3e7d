"""Whether texts suit the language that was named for them."""

import re
from collections.abc import Sequence

from latsum.errors import LatsumError
from latsum.languages import check_language
from latsum.row_warnings import name_rows, warn_about_rows

__all__ = [
    "check_language",
    "check_scripts",
    "is_mostly_discarded",
    "is_unspaced",
    "warn_about_scripts",
]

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


def check_scripts(
    ids: Sequence[str], rows: Sequence[Sequence[str]], language: str, *, setting: str
) -> None:
    """Refuse a table that is mostly in a script without spaces, and `warn_about_scripts`."""
    unspaced = [any(map(is_unspaced, texts)) for texts in rows]
    if 2 * sum(unspaced) > len(rows):
        raise LatsumError(f"{name_rows(ids, unspaced)}, {_NO_WORDS}.")
    warn_about_scripts(ids, rows, language, setting=setting)


def warn_about_scripts(
    ids: Sequence[str], rows: Sequence[Sequence[str]], language: str, *, setting: str
) -> None:
    """Each row is a list of texts. `setting` is where the user names the language."""
    unspaced = [any(map(is_unspaced, texts)) for texts in rows]
    warn_about_rows(ids, unspaced, f"{_NO_WORDS}, so leave these rows out.")
    if language == "en":
        warn_about_rows(
            ids,
            [
                not named and any(map(is_mostly_discarded, texts))
                for named, texts in zip(unspaced, rows, strict=True)
            ],
            "most of a text is discarded, because the official ROUGE reads only ASCII letters and "
            f"digits. For the Unicode mode, name the language with {setting}.",
        )


def _sample(text: str) -> str:
    """Characters from all through the text, so that a preface in English decides nothing."""
    return text[:: len(text) // _SAMPLE_CHARACTERS + 1]
