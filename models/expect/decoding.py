"""Choose the set of sentences with the best expected ROUGE-1 plus ROUGE-2.

Repetition and length need no rule: a word already covered earns little, and still costs its place.
"""

import math
from collections.abc import Sequence
from functools import cache
from itertools import combinations

import numpy as np

from latsum.models.choosing import Document, Length
from latsum.models.expect.forecast import Forecast
from latsum.models.expect.settings import Decoding
from latsum.models.selection import trigrams

MOST_SUBSETS = 2000
_BLOCKED = 100.0  # more than any ROUGE, so that blocking gives way only where nothing else is left
_PICKS_BEFORE_HASTE = 64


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
    if sizes[-1] <= 8 and sum(math.comb(len(candidates), size) for size in sizes) <= MOST_SUBSETS:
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
        values -= _BLOCKED * (subsets @ clashes * subsets).sum(axis=1)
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


def greedy(
    forecast: Forecast, document: Document, sizes: range, budget: int | None, blocking: bool
) -> list[int]:
    """Add the best sentence in turn. Fill a budget of words; with none, keep the best size."""
    summary = _GrowingSummary(forecast)
    is_open, word_counts = np.array(document.eligible), np.array(document.word_counts)
    phrases = [trigrams(sentence) for sentence in document.sentences] if blocking else []
    said: set[tuple[str, str, str]] = set()
    room = budget or math.inf
    picks: list[int] = []
    best, kept = -math.inf, 0
    while (
        len(picks) < sizes[-1] and (choices := np.flatnonzero(is_open & (word_counts <= room))).size
    ):
        values = summary.rouge_with_each()[choices]
        if blocking:
            values -= [_BLOCKED * (not said.isdisjoint(phrases[choice])) for choice in choices]
        # Each round reads every word, so a very long summary takes several sentences a round.
        haste = (
            1 if blocking else min(1 + len(picks) // _PICKS_BEFORE_HASTE, sizes[-1] - len(picks))
        )
        order = np.argsort(-values, kind="stable")[:haste]
        for pick in choices[order].tolist():
            if word_counts[pick] <= room:
                summary.add(pick)
                picks.append(pick)
                is_open[pick], room = False, room - word_counts[pick]
                said |= phrases[pick] if blocking else set()
        if budget or (len(picks) in sizes and values[order[0]] > best):
            best, kept = values[order[0]], len(picks)
    return sorted(picks[:kept]) or _best_alone(summary, document.eligible)


def _best_alone(summary: "_GrowingSummary", eligible: Sequence[bool]) -> list[int]:
    return [int(np.where(eligible, summary.rouge_with_each(), -1).argmax())]


class _GrowingSummary:
    def __init__(self, forecast: Forecast) -> None:
        self.forecast, self.hits, self.words = forecast, 0.0, 0
        self.stem_uses = np.zeros(len(forecast.stems), int)
        self.unsaid_pairs = forecast.pairs.copy()
        self.lengths = np.bincount(forecast.sentence_of, minlength=len(forecast.sentences))
        # Each sentence's distinct stems and pairs, as (sentence, stem or pair, uses).
        self.stems = _distinct(forecast.sentence_of, forecast.stem_of)
        self.pairs = _distinct(forecast.sentence_of, forecast.pair_of)

    def rouge_with_each(self) -> np.ndarray:
        gains = self._gains(self.stems, self.pairs)
        return self.forecast.rouge(self.hits + gains, self.words + self.lengths)

    def add(self, sentence: int) -> None:
        stems, pairs = (
            table[:, slice(*np.searchsorted(table[0], [sentence, sentence + 1]))]
            for table in (self.stems, self.pairs)
        )
        self.hits += self._gains(stems, pairs)[sentence]
        self.words += self.lengths[sentence]
        self.stem_uses[stems[1]] += stems[2]
        self.unsaid_pairs[pairs[1]] = 0

    def _gains(self, stems: np.ndarray, pairs: np.ndarray) -> np.ndarray:
        sentence, stem, uses = stems
        before, hits, count = self.stem_uses[stem], self.forecast.hits, len(self.lengths)
        gains = np.bincount(sentence, hits(stem, before + uses) - hits(stem, before), count)
        return gains + np.bincount(pairs[0], self.unsaid_pairs[pairs[1]], count)


def _distinct(sentence_of: np.ndarray, of_word: np.ndarray) -> np.ndarray:
    keys, uses = np.unique(sentence_of << 32 | of_word, return_counts=True)
    return np.stack([keys >> 32, keys % 2**32, uses])
