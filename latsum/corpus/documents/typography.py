"""What typesetting does to letters, undone in the same way for every format."""

import re
import unicodedata

RAISED_DIGITS = "⁰¹²³⁴⁵⁶⁷⁸⁹"

_RAISED = str.maketrans("0123456789+-−–", RAISED_DIGITS + "⁺⁻⁻⁻")
# Ligatures, Arabic's joined forms, and the radicals that fonts give for Chinese characters.
_GLYPHS = re.compile("[\ufb00-\ufdff\ufe70-\ufefc\u2f00-\u2fd5]")
_UNSEEN = re.compile("[\0-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f\xad\u200b\ufeff\uffff]")


def raised(text: str) -> str:
    """A superscript, so that 10 to the 3 does not become 103."""
    return text.translate(_RAISED) if re.search(r"\d", text) and len(text) < 20 else text


def plain_letters(text: str) -> str:
    """Without ligatures, soft hyphens and control codes."""
    text = _GLYPHS.sub(lambda glyph: unicodedata.normalize("NFKC", glyph[0]), text)
    return unicodedata.normalize("NFC", _UNSEEN.sub("", text))
