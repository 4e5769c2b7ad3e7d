"""Strings to the stem ids that the compiled kernels count."""

import math
import string
from array import array
from collections.abc import Sequence
from functools import cache
from itertools import chain, count
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from latsum.rouge.compiled import compiled
from latsum.rouge.terms import stemmer, words

_ALPHABET = " " + string.digits + string.ascii_lowercase
_BASE = len(_ALPHABET)
# A character's digit in base 37. Anything else is 0, but for a line's end.
_LINE_END = 128
_DIGITS = bytes(
    _LINE_END if byte == ord("\n") else max(_ALPHABET.find(chr(byte).lower()), 0)
    for byte in range(256)
)
_LETTERS = _ALPHABET.encode().ljust(256)
# A word this short is its own key: 37 ** 12 < 2 ** 63. Longer ones wrap, and get the top bit.
_LONGEST_EXACT = 12
_TOP_BIT = np.uint64(1 << 63)
_SPREAD = np.uint64(0x9E3779B97F4A7C15)


class NumberedWords(NamedTuple):
    numbers: NDArray[np.int32]  # for each token, its place in `spellings`
    line_starts: NDArray[np.int64]  # offsets into `numbers`, and then the total
    line_ends: NDArray[np.int64]  # offsets into the text
    spellings: list[str]  # in lower case


def number_words(text: str) -> NumberedWords:
    """The text must end with a line break."""
    # "replace" gives one byte for each character, so offsets hold.
    digits = np.frombuffer(text.encode("ascii", "replace").translate(_DIGITS), np.uint8)
    line_ends = np.flatnonzero(digits == _LINE_END)
    # In prose, distinct words grow as the root of the length. A small table stays in the cache.
    bits = (32 * math.isqrt(len(digits)) + 1).bit_length()
    numbers = np.empty(len(digits) // 2 + 1, np.int32)
    line_starts, spellings = np.zeros(len(line_ends) + 1, np.int64), np.empty_like(digits)
    while (spelt := _number(digits, bits, numbers, line_starts, spellings)) < 0:
        bits += 2
    words = spellings[:spelt].tobytes().translate(_LETTERS).decode().split()
    return NumberedWords(numbers[: line_starts[-1]], line_starts, line_ends, words)


@compiled
def _number(
    digits: NDArray[np.uint8],
    bits: int,
    numbers: NDArray[np.int32],
    line_starts: NDArray[np.int64],
    spellings: NDArray[np.uint8],
) -> int:
    """The length of the spellings, each ended by a 0, or -1 if 2 ** bits slots are too few."""
    size = 1 << bits
    keys, word_in = np.zeros(size, np.uint64), np.empty(size, np.int32)  # open addressing
    spelling_starts = np.zeros(size // 2 + 2, np.int64)

    tokens = lines = distinct = start = 0
    key = np.uint64(0)
    for end, digit in enumerate(digits):
        if digit & (_LINE_END - 1):
            key = key * np.uint64(_BASE) + np.uint64(digit)
            continue
        if end > start:
            length = end - start
            if length > _LONGEST_EXACT:
                key |= _TOP_BIT
            slot = np.int64((key * _SPREAD) >> np.uint64(64 - bits))
            while keys[slot]:
                if keys[slot] == key:
                    if length <= _LONGEST_EXACT:
                        break
                    known, same = spelling_starts[word_in[slot]], 0
                    while same < length and spellings[known + same] == digits[start + same]:
                        same += 1
                    if same == length and not spellings[known + same]:
                        break
                slot = (slot + 1) & (size - 1)
            if not keys[slot]:
                if 2 * distinct >= size:
                    return -1
                free = spelling_starts[distinct]
                for i in range(length):
                    spellings[free + i] = digits[start + i]
                spellings[free + length] = 0
                keys[slot], word_in[slot] = key, distinct
                distinct += 1
                spelling_starts[distinct] = free + length + 1
            numbers[tokens] = word_in[slot]
            tokens += 1
        if digit:
            lines += 1
            line_starts[lines] = tokens
        start, key = end + 1, np.uint64(0)
    return int(spelling_starts[distinct])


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
