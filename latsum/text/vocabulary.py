"""Words to ids."""

import zlib
from collections import Counter
from collections.abc import Iterable, Sequence

# Upper case, so that no lower-cased token can be mistaken for one.
SPECIAL_WORDS = ("<PAD>", "<UNKNOWN>", "<START>", "<END>")
PAD, UNKNOWN, START, END = range(len(SPECIAL_WORDS))


def commonest_words(counts: Counter[str], size: int, min_count: int) -> list[str]:
    """The special words, then at most `size` others, commonest first and ties alphabetical."""
    frequent = [word for word, count in counts.items() if count >= min_count]
    return [*SPECIAL_WORDS, *sorted(frequent, key=lambda word: (-counts[word], word))[:size]]


class _Ids(dict[str, int]):
    def __missing__(self, word: str) -> int:
        return len(self) + zlib.crc32(word.encode()) % 2**30


class Vocabulary:
    """A word outside it gets a hashed id past its end, so a model can still copy that word."""

    def __init__(self, words: Iterable[str]) -> None:
        self.words: Sequence[str] = list(words)
        self._ids = _Ids((word, index) for index, word in enumerate(self.words))

    def __len__(self) -> int:
        return len(self.words)

    def encode(self, sentence: str) -> list[int]:
        return list(map(self._ids.__getitem__, sentence.split()))
