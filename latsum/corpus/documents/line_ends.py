"""Join lines that wrapping has parted, and the words that it has broken."""

import gzip
import json
import re
from collections import Counter
from collections.abc import Collection, Sequence
from functools import cache
from importlib import resources
from itertools import pairwise

from latsum.languages import UNSPACED_SCRIPTS
from latsum.structure.cues import ends_sentence

UNSPACED = re.compile(f"[{UNSPACED_SCRIPTS}\u3000-\u303f\uff00-\uff65]")

_WORD = re.compile(r"[^\W\d_]+(?:-[^\W\d_]+)*")
_BROKEN = re.compile(r"([^\W\d_]+)[-‐]$")
_LETTERS = re.compile(r"[^\W\d_]+")
_ADDRESS = re.compile(r"(?:https?:|www\.).*")
# Words of their own, that more often begin or end a longer one.
_AFFIXES = frozenset(
    [
        "able",
        "ability",
        "ally",
        "ant",
        "ate",
        "bio",
        "con",
        "dis",
        "ers",
        "ess",
        "ing",
        "inter",
        "ion",
        "ions",
        "less",
        "micro",
        "mis",
        "ness",
        "out",
        "over",
        "per",
        "pre",
        "pro",
        "ship",
        "sub",
        "super",
        "trans",
        "under",
    ]
)
_ENGLISH = ("the", "and", "of", "to")
_CONJUNCTIONS = frozenset(["and", "or", "und", "oder", "bzw", "sowie", "och", "og", "eller"])


class LineEnds:
    """A hyphen at a line's end is the writer's or the typesetter's. Its document shows which."""

    def __init__(self, lines: Sequence[str]) -> None:
        broken = [pair for pair in map(_halves, lines, lines[1:]) if pair]
        self._counts = Counter(_WORD.findall(" ".join(lines).lower()))
        self._compounds = Counter[tuple[str, str]]()
        for word in [word for word in self._counts if "-" in word]:
            count = self._counts.pop(word)
            for part in (parts := word.split("-")):
                self._counts[part] += count
            for pair in pairwise(parts):
                self._compounds[pair] += count
        self._counts.subtract(half for pair in broken for half in pair)
        self._is_english = 30 * sum(self._counts[word] for word in _ENGLISH) > self._counts.total()
        # Word processors break no words by default. Their lines end in a hyphen only by chance.
        mended = sum(self._counts[first + last] > 0 for first, last in broken)
        self._breaks_words = (
            mended > 0.1 * len(broken) or len(broken) > 0.4 * self._compounds.total()
        )

    def _is_word(self, letters: str) -> bool:
        return self._counts[letters] > 0 or (self._is_english and letters in _english_words())

    def join(self, line: str, following: str) -> tuple[str, str]:
        """The line as it should end, and what goes between it and the next."""
        if line.endswith("\xad"):
            return line[:-1], ""
        if halves := _halves(line, following):
            if halves[1] in _CONJUNCTIONS and self._counts["".join(halves)] <= 0:
                return line, " "  # `pre- and post-war`
            return (line if self._is_compound(line, following, *halves) else line[:-1]), ""
        is_tight = line[-1] in "-‐–—/" and not line[-2:-1].isspace() and len(line) > 1
        if address := _ADDRESS.search(line.rpartition(" ")[2]):
            return line, "" if self._is_one_address(address[0], following) else " "
        if is_tight:
            return line, ""
        if following.startswith("—") and not following[1:2].isspace():
            return line, ""
        return line, "" if UNSPACED.match(line[-1]) or UNSPACED.match(following) else " "

    def _is_one_address(self, address: str, following: str) -> bool:
        rest = following.partition(" ")[0].rstrip(".,;:)")
        if address.endswith(("-", "_", "=", "//", "www.")) or rest.startswith(("/", ".")):
            return True
        if address.endswith("/") or (address.endswith(".") and not rest[:1].isupper()):
            return bool(re.search(r"\w[/._#?=-]|\d", rest)) or self._counts[rest.lower()] < 3
        return False

    def _is_compound(self, line: str, following: str, first: str, last: str) -> bool:
        whole, hyphenated = self._counts[first + last], self._compounds[first, last]
        if following[0].isupper() != line[-2].isupper():
            return whole <= hyphenated
        if whole > 0 or hyphenated > 0:
            return hyphenated > whole
        if len(first) == 1 or len(last) == 1:
            return True
        if not self._breaks_words:
            return not (self._is_word(first + last) and not self._is_word(last))
        if self._is_word(first + last) or first in _AFFIXES or last in _AFFIXES:
            return False
        if self._is_english:
            return self._is_word(first) and self._is_word(last) and len(first + last) > 5
        # German and its kin write their compounds as one word.
        return line[-len(first) - 2 : -len(first) - 1] == "-" and self._is_word(last)


@cache
def _english_words() -> Collection[str]:
    """pyspellchecker's list. Its own loader takes four times as long."""
    packed = resources.files("spellchecker").joinpath("resources/en.json.gz").read_bytes()
    return dict(json.loads(gzip.decompress(packed)))


def _halves(line: str, following: str) -> tuple[str, str] | None:
    first = _BROKEN.search(line[-40:]) if line.endswith(("-", "‐")) else None
    last = first and _LETTERS.match(following)
    return (first[1].lower(), last[0].lower()) if first and last else None


def reads_on(line: str, following: str) -> bool:
    """Whether a typed line break lies within a sentence, as in text pasted from a mail."""
    if not line or not following or ends_sentence(line):
        return False
    return following[0].islower() and following[1:2] not in (")", ".")


def unwrapped(text: str) -> list[str]:
    """The parts of a paragraph that its typed line breaks set apart."""
    parts: list[list[str]] = []
    above = ""
    for line in (" ".join(line.split()) for line in text.split("\n")):
        is_full = 55 < len(above) < 100 and above[-1].isalnum() and line[:1].isalnum()
        if is_full or reads_on(above, line):
            parts[-1].append(line)
        elif line:
            parts.append([line])
        above = line
    return [" ".join(lines) for lines in parts]
