"""Strings to the stem ids that the compiled kernels count."""

import string
from array import array
from collections.abc import Sequence
from functools import cache
from itertools import chain
from typing import NamedTuple

import numpy as np
from numba import njit
from numpy.typing import NDArray

from latsum.rouge.terms import stemmer, words

Stems = NDArray[np.int32]
Indices = NDArray[np.int64]

_SPACE, _NEWLINE = ord(" "), ord("\n")
_KEPT = string.ascii_letters + string.digits + "\n"
_FOLD = bytes(ord(chr(byte).lower()) if chr(byte) in _KEPT else _SPACE for byte in range(256))


class EncodedTexts(NamedTuple):
    """Texts laid end to end. Each array of offsets closes with the total."""

    stems: Stems  # an id for each token; ids mean nothing outside this batch
    line_starts: Indices  # offsets into `stems`
    first_lines: Indices  # for each text, an offset into `line_starts`
    stem_count: int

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
    # "replace" gives one byte for each character, so the strings' lengths locate the texts.
    folded = "\n".join([*texts, ""]).encode("ascii", "replace").translate(_FOLD)
    characters = np.frombuffer(folded, np.uint8)
    newlines = np.flatnonzero(characters == _NEWLINE)
    first_lines = np.searchsorted(newlines, offsets([len(text) + 1 for text in texts]))

    numbers, line_starts, spellings = _number_words(characters, len(newlines))
    # Python sees each distinct word once, however often it occurs.
    ids: dict[str, int] = {}
    stems = map(stemmer("en"), spellings.tobytes().decode("ascii").split())
    stem_of_word = np.array([ids.setdefault(each, len(ids)) for each in stems], np.int32)
    return EncodedTexts(stem_of_word[numbers], line_starts, first_lines, len(ids))


def offsets(sizes: Sequence[int]) -> Indices:
    """Where each of a row of groups starts, and then where the last one ends."""
    return np.cumsum([0, *sizes], dtype=np.int64)


@njit(cache=True, nogil=True)
def _number_words(
    characters: NDArray[np.uint8], line_count: int
) -> tuple[NDArray[np.int32], Indices, NDArray[np.uint8]]:
    """Each token's word number, each line's first token, and the distinct words between spaces."""
    most_tokens = len(characters) // 2 + 1
    numbers = np.empty(most_tokens, np.int32)
    line_starts = np.zeros(line_count + 1, np.int64)
    spellings = np.empty(len(characters), np.uint8)
    spelling_starts = np.zeros(most_tokens + 1, np.int64)
    size = 2
    while size <= most_tokens:
        size *= 2
    table = np.zeros(size, np.int32)  # open addressing; holds a word's number plus one

    tokens = lines = distinct = start = digest = 0
    for end in range(len(characters)):
        character = characters[end]
        if character > _SPACE:
            digest = ((digest ^ int(character)) * 16777619) & 0xFFFFFFFF  # FNV-1a
            continue
        if end > start:
            length = end - start
            slot = digest & (size - 1)
            while table[slot]:
                known = spelling_starts[table[slot] - 1]
                same = 0
                while same < length and spellings[known + same] == characters[start + same]:
                    same += 1
                if same == length and spellings[known + same] == _SPACE:
                    break
                slot = (slot + 1) & (size - 1)
            if not table[slot]:
                free = spelling_starts[distinct]
                for i in range(length):
                    spellings[free + i] = characters[start + i]
                spellings[free + length] = _SPACE
                distinct += 1
                spelling_starts[distinct] = free + length + 1
                table[slot] = distinct
            numbers[tokens] = table[slot] - 1
            tokens += 1
        if character == _NEWLINE:
            lines += 1
            line_starts[lines] = tokens
        start, digest = end + 1, 0
    return numbers[:tokens], line_starts, spellings[: spelling_starts[distinct]]
