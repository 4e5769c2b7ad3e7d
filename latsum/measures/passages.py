"""The parts of a text that an NLI model is asked about, when it cannot read the whole."""

import re
from collections.abc import Callable, Iterator, Sequence

_WORD_START = re.compile(r"(?<=\s)\S")
_CLOSEST_SENTENCES = 3


def pieces(sentence: str, length: Callable[[str], int], most: int) -> list[str]:
    """The sentence, halved at a space or failing that anywhere, until each piece fits."""
    if len(sentence) <= 1 or length(sentence) <= most:
        return [sentence]
    middle = len(sentence) // 2
    start = _WORD_START.search(sentence, middle, middle + middle // 2 + 1)
    cut = start.start() if start else middle
    halves = sentence[:cut].strip(), sentence[cut:].strip()
    return [piece for half in halves if half for piece in pieces(half, length, most)]


def windows(lengths: Sequence[int], room: int) -> Iterator[range]:
    """Runs of sentences that cover the text. Any two neighbours that fit together share a run."""
    start = 0
    while start < len(lengths):
        end, used = start + 1, lengths[start]
        while end < len(lengths) and used + lengths[end] <= room:
            end, used = end + 1, used + lengths[end]
        yield range(start, end)
        overlaps = end < len(lengths) and lengths[end - 1] + lengths[end] <= room
        start = end - overlaps


def closest(
    wanted: set[str], terms: Sequence[set[str]], lengths: Sequence[int], room: int
) -> list[int]:
    """A few sentences in the text's order, each of which adds the most of the wanted terms."""
    chosen: list[int] = []
    while len(chosen) < _CLOSEST_SENTENCES:
        gains = [
            len(wanted & own) * (size <= room) for own, size in zip(terms, lengths, strict=True)
        ]
        if not any(gains):
            break
        chosen.append(best := gains.index(max(gains)))
        wanted, room = wanted - terms[best], room - lengths[best]
    return sorted(chosen)
