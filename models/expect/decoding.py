"""Choose the set of sentences with the best expected ROUGE-1 plus ROUGE-2.

Repetition and length need no rule: a word already covered earns little, and still costs its place.
"""

import math
from collections.abc import Sequence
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
    repeats = _Repeats(document.sentences, blocking)
    room, penalty = budget or math.inf, 0.0
    picks: list[int] = []
    best_value, best_rouge, best_size = -math.inf, 0.0, 0
    while len(picks) < sizes[-1] and np.any(fits := is_open & (word_counts <= room)):
        fresh = fits & ~repeats.is_blocked
        gives_way = not fresh.any()
        choices = np.flatnonzero(fits if gives_way else fresh)
        haste = min(1 + len(picks) // _PICKS_BEFORE_HASTE, sizes[-1] - len(picks))
        profits = (summary.gains() - price * summary.lengths)[choices]
        before = len(picks)
        for pick in choices[_highest(profits, haste)].tolist():
            if word_counts[pick] <= room and (gives_way or not repeats.is_blocked[pick]):
                picks.append(pick)
                is_open[pick], room = False, room - word_counts[pick]
                repeats.block_those_of(pick)
                penalty += BLOCKED * gives_way
        summary.add(picks[before:])
        if budget or (len(picks) in sizes and summary.rouge - penalty > best_value):
            best_value, best_rouge, best_size = summary.rouge - penalty, summary.rouge, len(picks)
    if not picks:  # nothing fits the budget
        alone = forecast.rouge(summary.gains(), summary.lengths)
        return _Pass(0, 0, [int(np.where(is_open, alone, -1).argmax())])
    return _Pass(best_value, best_rouge, sorted(picks[:best_size]))


def _highest(values: np.ndarray, count: int) -> np.ndarray:
    """The places of the highest values, from the top. Ties go to the earlier one."""
    rank = -min(count, len(values))
    places = np.flatnonzero(values >= np.partition(values, rank)[rank])
    return places[np.argsort(-values[places], kind="stable")[:count]]


class _Repeats:
    """Which sentences repeat a trigram of a chosen one."""

    def __init__(self, sentences: Sequence[str], blocking: bool) -> None:
        self.is_blocked = np.zeros(len(sentences), bool)
        self._sentences = sentences
        self._holders: dict[int, list[int]] = {}  # by hash, which is smaller than the words
        for number, sentence in enumerate(sentences if blocking else []):
            for trigram in trigrams(sentence):
                self._holders.setdefault(hash(trigram), []).append(number)

    def block_those_of(self, pick: int) -> None:
        for trigram in trigrams(self._sentences[pick]) if self._holders else ():
            for holder in self._holders.pop(hash(trigram), ()):
                self.is_blocked[holder] = True


class _GrowingSummary:
    def __init__(self, forecast: Forecast) -> None:
        self.forecast, self.hits, self.words = forecast, 0.0, 0
        self.stem_uses = np.zeros(len(forecast.stems), int)
        self.unsaid_pairs = forecast.pairs.astype(float)
        self.lengths = np.bincount(forecast.sentence_of, minlength=len(forecast.sentences))
        self.first_words = self.lengths.cumsum() - self.lengths
        pair_sentences, pairs, _ = _distinct(forecast.sentence_of, forecast.pair_of)
        self.pairs = _BySentence(pair_sentences, pairs, len(self.lengths))
        # Sentences that use a stem equally often gain the same from it, so each such offer of a
        # stem is valued once, and again only when the summary takes that stem.
        stem_sentences, stems, uses = _distinct(forecast.sentence_of, forecast.stem_of)
        keys, offers = np.unique(stems << 32 | uses, return_inverse=True)
        self.offers = _BySentence(stem_sentences, offers, len(self.lengths))
        self.offered_stems, self.offered_uses = keys >> 32, keys % 2**32
        self.offer_gains = forecast.hits(self.offered_stems, self.offered_uses)

    @property
    def rouge(self) -> float:
        return float(self.forecast.rouge(np.array(self.hits), np.array(self.words)))

    def gains(self) -> np.ndarray:
        """The expected hits that each sentence would add."""
        gains: np.ndarray = self.offers.sums(self.offer_gains) + self.pairs.sums(self.unsaid_pairs)
        return gains

    def add(self, sentences: Sequence[int]) -> None:
        words = np.concatenate(
            [self.first_words[n] + np.arange(self.lengths[n]) for n in sentences]
        )
        stems, uses = np.unique(self.forecast.stem_of[words], return_counts=True)
        pairs = np.unique(self.forecast.pair_of[words])
        self.hits += self._gains(stems, uses).sum() + self.unsaid_pairs[pairs].sum()
        self.words += len(words)
        self.stem_uses[stems] += uses
        self.unsaid_pairs[pairs] = 0
        is_taken = np.zeros(len(self.stem_uses), bool)
        is_taken[stems] = True
        stale = np.flatnonzero(is_taken[self.offered_stems])
        self.offer_gains[stale] = self._gains(self.offered_stems[stale], self.offered_uses[stale])

    def _gains(self, stems: np.ndarray, uses: np.ndarray) -> np.ndarray:
        before, hits = self.stem_uses[stems], self.forecast.hits
        gains: np.ndarray = hits(stems, before + uses) - hits(stems, before)
        return gains


class _BySentence:
    """The items that each sentence holds, given in the order of the sentences."""

    def __init__(self, sentences: np.ndarray, items: np.ndarray, sentence_count: int) -> None:
        self._items, self._count = items, sentence_count
        self._holders, self._starts = np.unique(sentences, return_index=True)

    def sums(self, values: np.ndarray) -> np.ndarray:
        sums = np.zeros(self._count)
        sums[self._holders] = np.add.reduceat(values.take(self._items), self._starts)
        return sums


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
        budget = min(length.words, sum(document.word_counts))  # which NumPy can hold
        return greedy(forecast, document, range(1, len(eligible) + 1), budget, blocking)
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
