"""Decoding for summaries too long to try every subset. Memory is linear in the document."""

import math
from typing import NamedTuple

import numpy as np

from latsum.models.choosing import Document
from latsum.models.expect.forecast import BLOCKED, Forecast
from latsum.models.selection import trigrams

# Each round reads every word, so after so many picks a round takes one sentence more.
_PICKS_BEFORE_HASTE = 64
_PASSES = 2
_USUAL_ROUGE = 0.5  # ROUGE-1 plus ROUGE-2


def greedy(
    forecast: Forecast, document: Document, sizes: range, budget: int | None, blocking: bool
) -> list[int]:
    """Fill a budget of words; with none, keep the best size.

    A sentence raises the final F only if its hits pass F / 2 for each of its words. So each pass
    charges that price, at the F of the pass before (Dinkelbach's method).
    """
    passes = [_grown(forecast, document, sizes, budget, blocking, _USUAL_ROUGE / 2)]
    for _ in range(_PASSES - 1):
        passes.append(_grown(forecast, document, sizes, budget, blocking, max(passes).rouge / 2))
    return max(passes).picks


class _Pass(NamedTuple):
    value: float  # its ROUGE, less the penalty for blocked sentences
    rouge: float
    picks: list[int]


def _grown(
    forecast: Forecast,
    document: Document,
    sizes: range,
    budget: int | None,
    blocking: bool,
    price: float,
) -> _Pass:
    summary = _GrowingSummary(forecast)
    is_open, word_counts = np.array(document.eligible), np.array(document.word_counts)
    phrases = [trigrams(sentence) if blocking else set() for sentence in document.sentences]
    said: set[tuple[str, str, str]] = set()
    room, penalty = budget or math.inf, 0.0
    picks: list[int] = []
    best = _Pass(-math.inf, 0, [])
    while len(picks) < sizes[-1] and np.any(fits := is_open & (word_counts <= room)):
        choices = np.flatnonzero(fits)
        haste = min(1 + len(picks) // _PICKS_BEFORE_HASTE, sizes[-1] - len(picks))
        if blocking:
            fresh = [choice for choice in choices if said.isdisjoint(phrases[choice])]
            choices, haste = np.array(fresh) if fresh else choices, 1
            penalty += BLOCKED * (not fresh)
        profits = (summary.gains() - price * summary.lengths)[choices]
        for pick in choices[np.argsort(-profits, kind="stable")[:haste]].tolist():
            if word_counts[pick] <= room:
                summary.add(pick)
                picks.append(pick)
                is_open[pick], room = False, room - word_counts[pick]
                said |= phrases[pick]
        if budget or (len(picks) in sizes and summary.rouge - penalty > best.value):
            best = _Pass(summary.rouge - penalty, summary.rouge, sorted(picks))
    if not picks:  # nothing fits the budget
        alone = forecast.rouge(summary.gains(), summary.lengths)
        return _Pass(0, 0, [int(np.where(is_open, alone, -1).argmax())])
    return best


class _GrowingSummary:
    def __init__(self, forecast: Forecast) -> None:
        self.forecast, self.hits, self.words = forecast, 0.0, 0
        self.stem_uses = np.zeros(len(forecast.stems), int)
        self.unsaid_pairs = forecast.pairs.copy()
        self.lengths = np.bincount(forecast.sentence_of, minlength=len(forecast.sentences))
        # Each sentence's distinct stems and pairs, as (sentence, stem or pair, uses).
        self.stems = _distinct(forecast.sentence_of, forecast.stem_of)
        self.pairs = _distinct(forecast.sentence_of, forecast.pair_of)

    @property
    def rouge(self) -> float:
        return float(self.forecast.rouge(np.array(self.hits), np.array(self.words)))

    def gains(self) -> np.ndarray:
        """The expected hits that each sentence would add."""
        return self._gains(self.stems, self.pairs)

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
