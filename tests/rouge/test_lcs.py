import random
import tracemalloc

import numpy as np
import pytest

from latsum.rouge.fast import score_documents
from latsum.rouge.lcs import union_lcs


def on_the_scripts_lcs(sentence, candidate):
    table = np.zeros((len(candidate) + 1, len(sentence) + 1), int)
    for j, stem in enumerate(candidate):
        options = np.where(sentence == stem, table[j, :-1] + 1, table[j, 1:])
        table[j + 1, 1:] = np.maximum.accumulate(options)
    i, j, positions = len(sentence), len(candidate), set()
    while i and j:
        if sentence[i - 1] == candidate[j - 1]:
            i, j = i - 1, j - 1
            positions.add(i)
        elif table[j, i - 1] >= table[j - 1, i]:
            i -= 1
        else:
            j -= 1
    return positions


# Checkpoints gain a level past 64 ** 2 tokens, and another past 64 ** 3.
@pytest.mark.parametrize(
    ("length", "other", "stems"),
    [
        *[(length, 90, 6) for length in (1, 63, 64, 65, 128, 129)],
        (4096, 500, 300),
        (4097, 500, 300),
        (9000, 600, 900),
        (270_000, 12, 50_000),
    ],
)
def test_against_the_whole_table(length, other, stems):
    rng = np.random.default_rng(length)
    sentence = rng.integers(stems, size=length)
    sentence[length // 3 : length // 2] = stems  # a carry must cross blocks with no match
    candidates = [rng.integers(stems, size=size) for size in (other, 0, other // 2)]
    positions = set().union(*(on_the_scripts_lcs(sentence, each) for each in candidates))

    tokens = np.concatenate([*candidates, sentence]).astype(np.int32)
    starts = np.cumsum([0, *map(len, candidates), length])
    masks = np.zeros(stems + 1, np.uint64)
    union = union_lcs(tokens, starts[:-1], starts[-2:], masks)
    assert union.tolist() == sentence[sorted(positions)].tolist()
    assert not masks.any()


def test_memory_is_linear_in_the_length_of_one_sentence():
    rng, words = random.Random(0), [f"w{i}" for i in range(200)]

    def peak(length):
        summary, reference = (" ".join(rng.choices(words, k=length)) for _ in range(2))
        tracemalloc.start()
        try:
            score_documents([summary], [[reference]])
            return tracemalloc.get_traced_memory()[1]
        finally:
            tracemalloc.stop()

    peak(100)
    assert peak(20_000) < 6 * peak(5000)
