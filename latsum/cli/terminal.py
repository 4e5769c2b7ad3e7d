"""Users' text on its way to a terminal."""

import re

_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")


def printable(text: str) -> str:
    """The text with its control codes spelt out, so that it cannot drive the terminal."""
    return _CONTROL.sub(lambda code: f"\\x{ord(code[0]):02x}", text.replace("\r\n", "\n"))
