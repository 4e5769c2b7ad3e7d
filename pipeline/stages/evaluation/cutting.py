"""Hold any system's summaries to a budget of words.

A word is what `latsum summarize --words` counts in the corpus's own text. So punctuation counts
in a corpus that came tokenized, and not in a raw one, however a system spaces its summaries.
"""

import re
from bisect import bisect_right
from collections.abc import Iterable, Sequence

from latsum.models.extractive.choosing import count_words
from latsum.text.tokenize import is_tokenized

# The spaces that a tokenizer adds: beside punctuation, before a clitic, and after an elision.
_ADDED_SPACE = re.compile(
    r" (?=(?:[^\w\s]+|n't|'(?:s|m|d|re|ve|ll))(?!\S))|^([^\w\s]+) |(?<=\w') ", re.MULTILINE
)


def came_tokenized(sentences: Iterable[str], originals: Iterable[str]) -> bool:
    return all(count_words(a) == count_words(b) for a, b in zip(sentences, originals, strict=True))


def as_written(summaries: Sequence[str], sources: Sequence[str]) -> list[str]:
    """Summaries in token form, spaced as a writer would: as their sources, if those spell them."""
    is_raw = not is_tokenized(sources)
    return [
        source if is_raw and _letters(source) == _letters(text) else _ADDED_SPACE.sub(r"\1", text)
        for text, source in zip(summaries, sources, strict=True)
    ]


def cut(summary: str, written: str, budget: int) -> str:
    """The summary's opening, as far as the budget reaches in its written form."""
    if count_words(written) <= budget:
        return summary
    end = bisect_right(range(1, len(written)), budget, key=lambda end: count_words(written[:end]))
    letters = [place for place, character in enumerate(summary) if character.isalnum()]
    if (kept := _letters(written[:end])) >= len(letters):  # only punctuation is over
        return summary
    # Up to the token that holds the first letter too many, or that letter if no space parts them.
    start = letters[kept - 1] + 1 if kept else 0
    between = summary[start : letters[kept]]
    return summary[:start] + re.sub(r"\s\S*\Z", "", between).rstrip()


def _letters(text: str) -> int:
    return sum(map(str.isalnum, text))
