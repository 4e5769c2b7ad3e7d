"""Find the documents that are copies or near-copies of each other, with fixed work for each.

A document's shingles are its runs of 16 letters and digits, so spacing, case, punctuation and
tokenization have no effect, and no script needs words. Its sketch is the shingles with the lowest
hashes. What two sketches share estimates how much of the longer document the other one holds.

Unrelated documents may be mostly one disclaimer or template. Shared text therefore counts only if
the summaries are the same too, or if few other documents have it.
"""

import hashlib
import unicodedata
from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

Sketch = NDArray[np.uint32]

SKETCH_SIZE = 256
# With the same summary, this share of the whole text makes a copy.
SAME_SUMMARY_SHARE = 0.75
# With any summary: text in more than so many documents is set aside as boilerplate, and this
# share of the rest makes a copy. The more documents hold a passage, the less it proves.
SHARE_BY_HOLDERS = {4: 0.5, 12: 0.8}
# Less than this, in a long document, is a name or a phrase that two templates happen to share.
_FEWEST_SHINGLES = 50
_FEWEST_SAMPLED = 4
_COMPARED_PER_SUMMARY = 8

_SHINGLE_LETTERS = 16
_MIX = np.array([0x9E3779B97F4A7C15, 0xBF58476D1CE4E5B9, 0x94D049BB133111EB], np.uint64)


class CopyFinder:
    """Takes documents one at a time, and keeps a kilobyte of each."""

    def __init__(self) -> None:
        self._parents: list[int] = []  # a union-find forest, whose roots are the earliest copies
        self._by_text: dict[bytes, int] = {}
        self._by_summary: dict[bytes, list[int]] = {}
        # Only of documents that were no copy on arrival, so many copies do not make boilerplate.
        self._sketches: dict[int, Sketch] = {}
        self._shingle_counts: dict[int, int] = {}

    def add(self, document: str, summary: str) -> None:
        number, text = len(self._parents), _folded(document)
        first = self._by_text.setdefault(_digest(text), number)
        if first == number:
            sketch, shingle_count = _sketch(text)
            earlier = self._by_summary.setdefault(_digest(_folded(summary)), [])
            compared = earlier[-_COMPARED_PER_SUMMARY:]
            first = next((n for n in compared if _mostly_same(sketch, self._sketches[n])), number)
            if first == number:
                earlier.append(number)
                self._sketches[number], self._shingle_counts[number] = sketch, shingle_count
        self._parents.append(first)

    def originals(self) -> list[int]:
        """For each document, the number of the earliest of its copies, which may be its own."""
        if self._sketches:
            for pair in self._pairs_with_the_same_rare_text():
                first, second = sorted(map(self._root, pair))
                self._parents[second] = first
        return [self._root(number) for number in range(len(self._parents))]

    def _root(self, number: int) -> int:
        while (parent := self._parents[number]) != number:
            self._parents[number] = self._parents[parent]
            number = parent
        return number

    def _pairs_with_the_same_rare_text(self) -> Iterator[tuple[int, int]]:
        index = _ShingleIndex(self._sketches)
        rare_counts = np.zeros((len(self._parents), len(SHARE_BY_HOLDERS)), np.int64)
        for number, sketch in self._sketches.items():
            starts, holder_counts = index.find(sketch)
            shingles = self._shingle_counts[number]
            enough = min(_FEWEST_SHINGLES, shingles / 2) * len(sketch) / shingles
            for tier, (most_holders, share) in enumerate(SHARE_BY_HOLDERS.items()):
                is_rare = holder_counts <= most_holders
                rare_counts[number, tier] = rare = np.count_nonzero(is_rare)
                needed = max(share * rare, enough, _FEWEST_SAMPLED)
                if np.count_nonzero(is_shared := is_rare & (holder_counts > 1)) < needed:
                    continue
                holders = index.holders(starts[is_shared], holder_counts[is_shared])
                others, shared = np.unique(holders[holders < number], return_counts=True)
                copies = others[shared >= np.maximum(needed, share * rare_counts[others, tier])]
                yield from ((other, number) for other in copies.tolist())


class _ShingleIndex:
    """The documents that hold each shingle, as one sorted array of (shingle, document) pairs."""

    def __init__(self, sketches: dict[int, Sketch]) -> None:
        self._entries = np.empty(sum(map(len, sketches.values())), np.uint64)
        end = 0
        for number, sketch in sketches.items():
            start, end = end, end + len(sketch)
            self._entries[start:end] = sketch.astype(np.uint64) << 32 | number
        self._entries.sort()

    def find(self, sketch: Sketch) -> tuple[NDArray[np.intp], NDArray[np.intp]]:
        """Where each shingle's entries start, and how many there are."""
        lowest = sketch.astype(np.uint64) << 32
        starts, ends = self._entries.searchsorted(np.stack([lowest, lowest | 0xFFFFFFFF], 1)).T
        return starts, ends - starts

    def holders(self, starts: NDArray[np.intp], counts: NDArray[np.intp]) -> NDArray[np.uint32]:
        places = np.repeat(starts - (counts.cumsum() - counts), counts) + np.arange(counts.sum())
        documents: NDArray[np.uint32] = self._entries[places].astype(np.uint32)
        return documents


def _folded(text: str) -> str:
    return "".join(unicodedata.normalize("NFKC", text).casefold().split())


def _digest(text: str) -> bytes:
    return hashlib.blake2b(text.encode(), digest_size=16).digest()


def _sketch(text: str) -> tuple[Sketch, int]:
    """The sorted sketch, and the number of different shingles that it was drawn from."""
    codes = np.frombuffer(text.encode("utf-32-le"), "<u4")
    # A byte for each letter, so that a shingle is two 64-bit words.
    letters = codes[np.strings.isalnum(codes.view("<U1"))].astype(np.uint8).tobytes()
    letters = letters.ljust(_SHINGLE_LETTERS)
    words: NDArray[np.uint64] = np.ndarray(len(letters) - 7, "<u8", letters, strides=(1,))
    hashes = words[:-8] * _MIX[0]
    hashes = (hashes ^ hashes >> 32 ^ words[8:]) * _MIX[1]
    hashes = np.sort((hashes ^ hashes >> 32) * _MIX[2])
    different = hashes[np.append(True, hashes[1:] != hashes[:-1])]
    # The high bits chose the sample, so others have to tell its members apart.
    return np.sort((different[:SKETCH_SIZE] >> 12).astype(np.uint32)), len(different)


def _mostly_same(first: Sketch, second: Sketch) -> bool:
    shared = len(np.intersect1d(first, second, assume_unique=True))
    return shared >= SAME_SUMMARY_SHARE * max(len(first), len(second))
