"""Typographic characters and their plain forms."""

import re
import unicodedata
from functools import cache

_PLAIN = {
    **dict.fromkeys("“”„‟«»", '"'),
    **dict.fromkeys("‘’‚‛‹›ʼ´", "'"),
    **dict.fromkeys("‐‑", "-"),
    # Spaces of other widths, control codes and the byte-order mark.
    **dict.fromkeys("\xa0\u202f\u205f\u3000\ufeff\x7f", " "),
    **dict.fromkeys(map(chr, [*range(0x2000, 0x200C), *range(9), *range(14, 32)]), " "),
}
_TYPOGRAPHIC = re.compile(f"[{''.join(_PLAIN)}]")
_OTHER_LETTER = re.compile(r"[^\W\x00-\x7f]")


def straighten(text: str) -> str:
    """Make quotes, hyphens and spaces plain, one character for one, so that offsets hold."""
    return _TYPOGRAPHIC.sub(lambda match: _PLAIN[match[0]], text)


def normalise_letters(text: str) -> str:
    """One spelling for each letter and digit, by NFKC. `ﬁ` is `fi`, but `½`, `²` and `™` stay."""
    if unicodedata.is_normalized("NFKC", text):
        return text
    return unicodedata.normalize("NFC", _OTHER_LETTER.sub(lambda match: _plain(match[0]), text))


@cache
def _plain(character: str) -> str:
    is_raised = unicodedata.decomposition(character).startswith(("<super>", "<sub>"))
    if is_raised or unicodedata.category(character) == "No":
        return character
    return unicodedata.normalize("NFKC", character)


def has_word(text: str) -> bool:
    """Whether there is a letter or a digit in `text`."""
    return any(map(str.isalnum, text))
