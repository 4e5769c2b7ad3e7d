"""Choose the set of sentences with the best expected ROUGE-1 plus ROUGE-2.

Repetition and length need no rule: a word already covered earns little, and still costs its place.
"""

import math
from functools import cache
from itertools import combinations

import numpy as np

from latsum.models.choosing import Document, Length
from latsum.models.expect.forecast import BLOCKED, Forecast
from latsum.models.expect.greedy import greedy
from latsum.models.expect.settings import Decoding
from latsum.models.selection import trigrams

MOST_SUBSETS = 2000
MOST_TRIED = 8  # sentences in a subset


def decode(
    forecast: Forecast, document: Document, length: Length, settings: Decoding, blocking: bool
) -> list[int]:
    """The picks, in document order. Every subset is tried where they are few enough."""
    eligible = np.flatnonzero(document.eligible)
    if length.words:
        return greedy(forecast, document, range(1, len(eligible) + 1), length.words, blocking)
    count = length.sentence_count(len(eligible))
    fewest, most = count or settings.fewest_sentences, count or settings.most_sentences
    sizes = range(min(fewest, len(eligible)), min(most, len(eligible)) + 1)
    likeliest = np.argsort(-forecast.sentences[eligible], kind="stable")
    candidates = eligible[likeliest[: max(settings.candidates, 2 * sizes[-1])]]
    if (
        sizes[-1] <= MOST_TRIED
        and sum(math.comb(len(candidates), size) for size in sizes) <= MOST_SUBSETS
    ):
        return exhaustive(forecast, document, np.sort(candidates), sizes, blocking)
    return greedy(forecast, document, sizes, None, blocking)


def exhaustive(
    forecast: Forecast, document: Document, candidates: np.ndarray, sizes: range, blocking: bool
) -> list[int]:
    subsets = _subsets(len(candidates), sizes)
    stem_uses, pair_uses = (
        _uses(forecast, candidates, of_word) for of_word in (forecast.stem_of, forecast.pair_of)
    )
    # What only one candidate holds simply adds up. The few others are counted for each subset.
    holders = np.count_nonzero(stem_uses, axis=0)
    lone, shared = np.flatnonzero(holders == 1), np.flatnonzero(holders > 1)
    own = forecast.hits(lone, stem_uses[:, lone].sum(axis=0)) @ (stem_uses[:, lone] > 0).T
    uses = (subsets @ stem_uses[:, shared]).astype(int)
    earned = forecast.hits(shared, np.arange(uses.max(initial=0) + 1)[:, None])
    hits = earned[uses, np.arange(len(shared))].sum(axis=1)

    is_shared = np.count_nonzero(pair_uses, axis=0) > 1
    own += (pair_uses > 0) @ (forecast.pairs * ~is_shared)
    hits += subsets @ own + (subsets @ pair_uses[:, is_shared] > 0) @ forecast.pairs[is_shared]

    values = forecast.rouge(hits, subsets @ stem_uses.sum(axis=1))
    if blocking:
        said = [trigrams(document.sentences[candidate]) for candidate in candidates]
        clashes = np.triu([[not a.isdisjoint(b) for a in said] for b in said], 1)
        values -= BLOCKED * (subsets @ clashes * subsets).sum(axis=1)
    picks: list[int] = candidates[subsets[values.argmax()] > 0].tolist()
    return picks


@cache
def _subsets(candidates: int, sizes: range) -> np.ndarray:
    """[subsets, candidates], with 1 for a member."""
    members = (subset for size in sizes for subset in combinations(range(candidates), size))
    return np.array([np.bincount(subset, minlength=candidates) for subset in members], np.float32)


def _uses(forecast: Forecast, candidates: np.ndarray, of_word: np.ndarray) -> np.ndarray:
    """[candidates, stems or pairs]: how often each sentence holds each."""
    rows = np.full(len(forecast.sentences), -1)
    rows[candidates] = range(len(candidates))
    row, width = rows[forecast.sentence_of], of_word.max(initial=-1) + 1
    cells = np.bincount((row * width + of_word)[row >= 0], minlength=len(candidates) * width)
    return cells.reshape(len(candidates), width).astype(np.float32)
