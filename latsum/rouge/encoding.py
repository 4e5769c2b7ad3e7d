"""Strings to the stem ids that the compiled kernels count."""

from array import array
from collections.abc import Sequence
from functools import cache
from itertools import chain, count
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from latsum.rouge.numbering import number_words
from latsum.rouge.terms import stemmer, words

Stems = NDArray[np.int32]
Indices = NDArray[np.int64]


class EncodedTexts(NamedTuple):
    """Texts laid end to end. Each array of offsets closes with the total."""

    stems: Stems  # an id for each token; ids mean nothing outside this batch
    line_starts: Indices  # offsets into `stems`
    first_lines: Indices  # for each text, an offset into `line_starts`
    stem_count: int  # every id is below it

    @property
    def text_starts(self) -> Indices:
        return self.line_starts[self.first_lines]


def encode(texts: Sequence[str], language: str = "en") -> EncodedTexts:
    return _encode_ascii(texts) if language == "en" else _encode_unicode(texts, language)


def _encode_unicode(texts: Sequence[str], language: str) -> EncodedTexts:
    stem = stemmer(language)
    ids: dict[str, int] = {}
    stems, line_starts = array("i"), [0]

    @cache  # what lies between spaces repeats so often that most of it is read only once
    def ids_in(chunk: str) -> list[int]:
        return [ids.setdefault(stem(word), len(ids)) for word in words(chunk, language)]

    for text in texts:
        for line in text.split("\n"):
            stems.extend(chain.from_iterable(map(ids_in, line.split())))
            line_starts.append(len(stems))
    first_lines = offsets([text.count("\n") + 1 for text in texts])
    return EncodedTexts(
        np.array(stems, np.int32), np.array(line_starts, np.int64), first_lines, len(ids)
    )


def _encode_ascii(texts: Sequence[str]) -> EncodedTexts:
    numbers, line_starts, line_ends, spellings = number_words("\n".join([*texts, ""]))
    first_lines = np.searchsorted(line_ends, offsets([len(text) + 1 for text in texts]))
    # Python sees each distinct word once, however often it occurs.
    ids: dict[str, int] = {}  # a stem's id is the number of its first word
    stems = map(ids.setdefault, map(stemmer("en"), spellings), count())
    stem_of_word = np.fromiter(stems, np.int32, len(spellings))
    return EncodedTexts(stem_of_word.take(numbers), line_starts, first_lines, len(spellings))


def offsets(sizes: Sequence[int]) -> Indices:
    """Where each of a row of groups starts, and then where the last one ends."""
    return np.cumsum([0, *sizes], dtype=np.int64)
