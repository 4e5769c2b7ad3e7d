"""Typographic characters and their plain forms."""

import re

_PLAIN = {
    **dict.fromkeys("“”„‟«»", '"'),
    **dict.fromkeys("‘’‚‛‹›ʼ´", "'"),
    **dict.fromkeys("‐‑", "-"),
    # Spaces of other widths, control codes and the byte-order mark.
    **dict.fromkeys("\xa0\u202f\u205f\u3000\ufeff\x7f", " "),
    **dict.fromkeys(map(chr, [*range(0x2000, 0x200C), *range(9), *range(14, 32)]), " "),
}
_TYPOGRAPHIC = re.compile(f"[{''.join(_PLAIN)}]")


def straighten(text: str) -> str:
    """Make quotes, hyphens and spaces plain, one character for one, so that offsets hold."""
    return _TYPOGRAPHIC.sub(lambda match: _PLAIN[match[0]], text)


def has_word(text: str) -> bool:
    """Whether there is a letter or a digit in `text`."""
    return any(map(str.isalnum, text))
