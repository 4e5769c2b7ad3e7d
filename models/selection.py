"""From sentence scores to a summary."""

from collections.abc import Sequence

import numpy as np


def best_sentences(scores: Sequence[float] | np.ndarray, count: int) -> list[int]:
    """The `count` best-scored sentences, in document order. Ties go to the earlier one."""
    return sorted(np.argsort(-np.asarray(scores), kind="stable")[:count].tolist())


def join_sentences(sentences: Sequence[str], picks: Sequence[int]) -> str:
    """A sentence a line, as ROUGE-L needs."""
    return "\n".join(sentences[pick] for pick in picks)
