"""From sentence scores to a summary."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import islice

import numpy as np


def best_first(scores: Sequence[float] | np.ndarray) -> list[int]:
    """Every sentence's index, by falling score. Ties go to the earlier one."""
    return [int(index) for index in np.argsort(-np.asarray(scores), kind="stable")]


def best_sentences(scores: Sequence[float] | np.ndarray, count: int) -> list[int]:
    """The `count` best-scored sentences, in document order."""
    return sorted(best_first(scores)[:count])


def best_unblocked(
    sentences: Sequence[str], scores: Sequence[float] | np.ndarray, count: int
) -> list[int]:
    """As `best_sentences`, with trigram blocking."""
    return sorted(islice(blocked_last(sentences, best_first(scores)), count))


def blocked_last(sentences: Sequence[str], order: Iterable[int]) -> Iterator[int]:
    """The order, with each sentence that repeats a trigram of a better one moved to its end."""
    said: set[tuple[str, str, str]] = set()
    blocked = []
    for index in order:
        own = trigrams(sentences[index])
        if said.isdisjoint(own):
            said |= own
            yield index
        else:
            blocked.append(index)
    yield from blocked


def trigrams(sentence: str) -> set[tuple[str, str, str]]:
    tokens = sentence.split()
    return set(zip(tokens, tokens[1:], tokens[2:], strict=False))


def within_budget(order: Sequence[int], word_counts: Sequence[int], budget: int) -> list[int]:
    """Each sentence in turn that still fits the budget of words; the first, if none does."""
    picks = []
    for index in order:
        if word_counts[index] <= budget:
            budget -= word_counts[index]
            picks.append(index)
    return picks or list(order[:1])


def join_sentences(sentences: Sequence[str], picks: Sequence[int]) -> str:
    """A sentence a line, as ROUGE-L needs."""
    return "\n".join(sentences[pick] for pick in picks)
