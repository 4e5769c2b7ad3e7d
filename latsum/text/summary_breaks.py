"""The sentence breaks of summaries that other tools wrote on one line."""

import re
from collections.abc import Sequence
from itertools import pairwise

from latsum.text.tokenize import split_sentences

_POSSIBLE_END = re.compile(
    r"[.!?…।॥؟۔։．](?:\S{0,20}+\s++\W{0,20}+\w|\W{0,3}+[^\W\d])|[。｡！？]\W{0,20}+\w"
)
# Where a hundred texts have line breaks for each that seems to lack one, it is a sentence too.
_BROKEN_TEXTS_PER_STRAY = 100


def has_breaks(text: str) -> bool:
    return "\n" in text.strip()


def split_one_liners(
    texts: Sequence[str], language: str, abbreviations: Sequence[str] = ()
) -> list[str]:
    """One system's summaries, or the references. A text with line breaks of its own keeps them."""
    one_liners = [row for row, text in enumerate(texts) if not has_breaks(text)]
    suspects = [row for row in one_liners if _POSSIBLE_END.search(texts[row])]
    split = list(texts)
    if _BROKEN_TEXTS_PER_STRAY * len(suspects) > len(texts) - len(one_liners):
        for row in suspects:
            split[row] = _split_line(texts[row], language, abbreviations)
    return split


def split_every_line(text: str, language: str) -> str:
    # Line by line, because the splitter would join the lines of a paragraph.
    return "\n".join(_split_line(line, language) for line in text.split("\n"))


def _split_line(line: str, language: str, abbreviations: Sequence[str] = ()) -> str:
    spans = split_sentences(line, language, abbreviations=abbreviations)
    bounds = [0, *(start for start, _ in spans[1:]), len(line)]
    return "\n".join(line[start:end] for start, end in pairwise(bounds))
