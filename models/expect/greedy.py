"""Decoding for summaries too long to try every subset. Memory is linear in the document."""

import math

import numpy as np

from latsum.models.choosing import Document
from latsum.models.expect.forecast import BLOCKED, Forecast
from latsum.models.selection import trigrams

# Each round reads every word, so after so many picks a round takes one sentence more.
_PICKS_BEFORE_HASTE = 64


def greedy(
    forecast: Forecast, document: Document, sizes: range, budget: int | None, blocking: bool
) -> list[int]:
    """Add the best sentence in turn. Fill a budget of words; with none, keep the best size."""
    summary = _GrowingSummary(forecast)
    is_open, word_counts = np.array(document.eligible), np.array(document.word_counts)
    phrases = [trigrams(sentence) if blocking else set() for sentence in document.sentences]
    said: set[tuple[str, str, str]] = set()
    room = budget or math.inf
    picks: list[int] = []
    best, kept = -math.inf, 0
    while len(picks) < sizes[-1] and np.any(fits := is_open & (word_counts <= room)):
        choices = np.flatnonzero(fits)
        values = summary.rouge_with_each()[choices]
        haste = min(1 + len(picks) // _PICKS_BEFORE_HASTE, sizes[-1] - len(picks))
        if blocking:
            values -= [BLOCKED * (not said.isdisjoint(phrases[choice])) for choice in choices]
            haste = 1
        for pick in choices[np.argsort(-values, kind="stable")[:haste]].tolist():
            if word_counts[pick] <= room:
                summary.add(pick)
                picks.append(pick)
                is_open[pick], room = False, room - word_counts[pick]
                said |= phrases[pick]
        if budget or (len(picks) in sizes and values.max() > best):
            best, kept = values.max(), len(picks)
    if not picks:  # nothing fits the budget
        return [int(np.where(is_open, summary.rouge_with_each(), -1).argmax())]
    return sorted(picks[:kept])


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
