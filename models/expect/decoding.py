"""Choose the set of sentences with the best expected ROUGE-1 plus ROUGE-2.

Repetition and length need no rule: a word already covered earns little, and still costs its place.
"""

import math
from dataclasses import dataclass
from functools import cache
from itertools import combinations
from typing import NamedTuple

import numpy as np

from latsum.models.expect.settings import Decoding
from latsum.models.extractive.choosing import Document, Length, trigrams

COUNTS = 3  # a stem's probabilities are for at least 1, 2 and 3 uses
BLOCKED = 100.0  # outweighs any ROUGE, so trigram blocking gives way only where nothing is left


@dataclass(frozen=True)
class Forecast:
    # For each word of the document, the number of its sentence, its stem and its pair.
    sentence_of: np.ndarray
    stem_of: np.ndarray
    pair_of: np.ndarray

    stems: np.ndarray  # [stems, COUNTS]
    pairs: np.ndarray  # P(the reference holds the pair)
    sentences: np.ndarray  # P(the oracle picks the sentence)
    reference_words: float

    def hits(self, stems: np.ndarray, uses: np.ndarray) -> np.ndarray:
        """The expected matches of each stem in a summary that uses it so often.

        This is P(≥1) + ... + P(≥uses). Past COUNTS, the probabilities fall at their last rate.
        """
        chances = self.stems[stems].astype(float)
        counted = (chances * (uses[..., None] > np.arange(COUNTS))).sum(axis=-1)
        rate = (chances[..., -1] / (chances[..., -2] + 1e-9)).clip(0, 0.99)
        further = rate * (1 - rate ** (uses - COUNTS).clip(0)) / (1 - rate)
        total: np.ndarray = counted + chances[..., -1] * further
        return total

    def rouge(self, hits: np.ndarray, words: np.ndarray) -> np.ndarray:
        """Expected ROUGE F, with the reference's length taken as known."""
        return np.asarray(2 * hits / (words + self.reference_words))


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
