"""Stem vectors to start from, counted from the training text."""

from collections.abc import Sequence

import numpy as np
import torch

from latsum.models.expect.lexicon import stem_ids
from latsum.text.vocabulary import SPECIAL_WORDS, UNKNOWN

CONTEXT_STEMS = 1024
CONTEXT_WINDOW = 3
VECTOR_SCALE = 0.3
_TEXTS_COUNTED_AT_ONCE = 8000


def company_vectors(texts: Sequence[np.ndarray], stems: int, size: int) -> np.ndarray:
    """Vectors from the company that stems keep: the main directions of their mutual information.

    The company is the commonest stems, just before and just after. It takes seconds to count.
    """
    contexts = min(stems, CONTEXT_STEMS)
    counts = torch.zeros(stems, 2 * contexts)
    for start in range(0, len(texts), _TEXTS_COUNTED_AT_ONCE):
        ids = stem_ids(np.concatenate(texts[start : start + _TEXTS_COUNTED_AT_ONCE]))
        ids[ids >= stems] = UNKNOWN
        rows, columns = ids * 2 * contexts, ids.clip(0, contexts - 1)
        for distance in range(1, CONTEXT_WINDOW + 1):
            after = rows[:-distance] + columns[distance:]
            before = rows[distance:] + contexts + columns[:-distance]
            cells = np.bincount(np.append(after, before), minlength=counts.numel())
            counts += torch.from_numpy(cells).view_as(counts)

    by_chance = counts.sum(dim=1, keepdim=True) * counts.sum(dim=0) / counts.sum().clamp(min=1)
    information = torch.nn.functional.normalize(((counts + 1) / (by_chance + 1)).log())
    directions, strengths, _ = torch.svd_lowrank(
        information - information.mean(dim=0), size + 32, 3
    )
    found = (directions * strengths.sqrt())[:, :size]
    vectors = torch.zeros(stems, size)  # a tiny vocabulary has fewer directions than `size`
    vectors[:, : found.size(1)] = found * VECTOR_SCALE / found.std().clamp(min=1e-6)
    vectors[: len(SPECIAL_WORDS)] = 0
    return vectors.numpy()
