"""Vectors of words or stems to start from, counted from the training text."""

from collections.abc import Iterable
from itertools import islice

import numpy as np
import torch

from latsum.text.vocabulary import SPECIAL_WORDS, UNKNOWN

CONTEXT_WORDS = 1024
CONTEXT_WINDOW = 3
VECTOR_SCALE = 0.3
_TEXTS_COUNTED_AT_ONCE = 8000


def cooccurrence_vectors(texts: Iterable[np.ndarray], words: int, size: int) -> np.ndarray:
    """Vectors from the company that words keep: the main directions of their mutual information.

    The company is the commonest words, just before and just after. It takes seconds to count.
    """
    contexts = min(words, CONTEXT_WORDS)
    cells = np.zeros(words * 2 * contexts, np.int32)
    remaining = iter(texts)
    while some := list(islice(remaining, _TEXTS_COUNTED_AT_ONCE)):
        ids = np.concatenate(some).astype(np.int64)
        ids[ids >= words] = UNKNOWN
        rows, columns = ids * 2 * contexts, ids.clip(0, contexts - 1)
        for distance in range(1, CONTEXT_WINDOW + 1):
            after = rows[:-distance] + columns[distance:]
            before = rows[distance:] + contexts + columns[:-distance]
            np.add.at(cells, np.append(after, before), np.int32(1))

    counts = torch.from_numpy(cells).view(words, -1).float()
    by_chance = counts.sum(dim=1, keepdim=True) * counts.sum(dim=0) / counts.sum().clamp(min=1)
    information = torch.nn.functional.normalize(((counts + 1) / (by_chance + 1)).log())
    directions, strengths, _ = torch.svd_lowrank(
        information - information.mean(dim=0), size + 32, 3
    )
    found = (directions * strengths.sqrt())[:, :size]
    vectors = torch.zeros(words, size)  # a tiny vocabulary has fewer directions than `size`
    vectors[:, : found.size(1)] = found * VECTOR_SCALE / found.std().clamp(min=1e-6)
    vectors[: len(SPECIAL_WORDS)] = 0
    return vectors.numpy()
