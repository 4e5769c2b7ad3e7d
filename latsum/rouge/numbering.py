"""Number the ASCII words of a long text in one compiled pass."""

import math
import string
from typing import NamedTuple

import numpy as np
from numba import njit
from numpy.typing import NDArray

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
    while True:
        fits, numbers, line_starts, spellings = _number(digits, len(line_ends), bits)
        if fits:
            words = spellings.tobytes().translate(_LETTERS).decode().split()
            return NumberedWords(numbers, line_starts, line_ends, words)
        bits += 2


@njit(cache=True, nogil=True)
def _number(
    digits: NDArray[np.uint8], line_count: int, bits: int
) -> tuple[bool, NDArray[np.int32], NDArray[np.int64], NDArray[np.uint8]]:
    """Gives up when its table of 2 ** bits slots is half full. A 0 follows each spelling."""
    size = 1 << bits
    keys, word_in = np.zeros(size, np.uint64), np.empty(size, np.int32)  # open addressing
    numbers = np.empty(len(digits) // 2 + 1, np.int32)
    line_starts = np.zeros(line_count + 1, np.int64)
    spellings, spelling_starts = np.empty(len(digits), np.uint8), np.zeros(size // 2 + 2, np.int64)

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
                    return False, numbers, line_starts, spellings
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
    return True, numbers[:tokens], line_starts, spellings[: spelling_starts[distinct]]
