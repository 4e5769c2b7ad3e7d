"""The oracle's compiled search. It counts only the n-grams that some reference holds.

With the references laid end to end, a unigram's id is a position where it occurs, and a bigram's
id is such a position plus the references' length. -1 stands for any other n-gram.
"""

from typing import NamedTuple

import numpy as np
from numba import njit

from latsum.rouge.encoding import Indices, Stems
from latsum.rouge.scores import Floats

_TOLERANCE = 1e-12  # equal fractions can differ in their last bit


class _References(NamedTuple):
    latest: Indices  # by stem: its last position, or -1
    earlier: Indices  # by position: the same stem's previous position, or -1
    follower: Indices  # by position: the next stem in the same reference, or -1
    counts: Indices  # [n-gram ids, references]
    sizes: Indices  # the pooled numbers of unigrams and of bigrams


@njit(cache=True, nogil=True)
def pick_sentences(
    stems: Stems,
    text_starts: Indices,
    stem_count: int,
    first_sentences: Indices,
    first_references: Indices,
    weights: Floats,
    limit: int,
) -> tuple[Indices, Floats, Indices]:
    """Picks and gains, each document's from its first sentence's offset on, and their numbers."""
    picks = np.zeros(first_sentences[-1], np.int64)
    gains = np.zeros(first_sentences[-1])
    counts = np.zeros(len(first_sentences) - 1, np.int64)
    latest = np.full(stem_count, -1, np.int64)
    for document in range(len(counts)):
        bounds = text_starts[first_references[document] : first_references[document + 1] + 1]
        references = _index_references(stems, bounds, latest)
        first, last = first_sentences[document], first_sentences[document + 1]
        room = slice(first, first + min(limit, last - first))
        starts = text_starts[first : last + 1]
        counts[document] = _search(stems, starts, references, weights, picks[room], gains[room])
        for stem in stems[bounds[0] : bounds[-1]]:
            latest[stem] = -1
    return picks, gains, counts


@njit(cache=True, nogil=True)
def _index_references(stems: Stems, bounds: Indices, latest: Indices) -> _References:
    tokens, starts = stems[bounds[0] : bounds[-1]], bounds - bounds[0]
    earlier, follower = np.empty(len(tokens), np.int64), np.empty(len(tokens), np.int64)
    for reference in range(len(starts) - 1):
        end = starts[reference + 1]
        for position in range(starts[reference], end):
            earlier[position], latest[tokens[position]] = latest[tokens[position]], position
            follower[position] = tokens[position + 1] if position + 1 < end else -1

    counts, sizes = np.zeros((2 * len(tokens), len(starts) - 1), np.int64), np.zeros(2, np.int64)
    for reference in range(len(starts) - 1):
        for position in range(starts[reference], starts[reference + 1]):
            unigram = latest[tokens[position]]
            counts[unigram, reference] += 1
            sizes[0] += 1
            if follower[position] >= 0:
                counts[_bigram(unigram, follower[position], earlier, follower), reference] += 1
                sizes[1] += 1
    return _References(latest, earlier, follower, counts, sizes)


@njit(cache=True, nogil=True)
def _bigram(unigram: int, next_stem: int, earlier: Indices, follower: Indices) -> int:
    position = unigram
    while position >= 0 and follower[position] != next_stem:
        position = earlier[position]
    return position + len(follower) if position >= 0 else -1


@njit(cache=True, nogil=True)
def _shared_grams(
    stems: Stems, starts: Indices, references: _References
) -> tuple[Indices, Indices]:
    """The ids of the references' n-grams inside each sentence, and each sentence's offset."""
    latest, earlier, follower, _, _ = references
    grams, gram_starts = np.empty(2 * (starts[-1] - starts[0]), np.int64), np.zeros_like(starts)
    found = 0
    for sentence in range(len(starts) - 1):
        previous = -1
        for position in range(starts[sentence], starts[sentence + 1]):
            unigram = latest[stems[position]]
            if unigram >= 0:
                grams[found] = unigram
                found += 1
                grams[found] = _bigram(previous, stems[position], earlier, follower)
                found += grams[found] >= 0
            previous = unigram
        gram_starts[sentence + 1] = found
    return grams, gram_starts


@njit(cache=True, nogil=True)
def _search(
    stems: Stems,
    starts: Indices,
    references: _References,
    weights: Floats,
    picks: Indices,
    gains: Floats,
) -> int:
    latest, earlier, follower, counts, sizes = references
    grams, gram_starts = _shared_grams(stems, starts, references)
    sentences, pooled = len(starts) - 1, counts.shape[1]
    held = np.zeros(len(counts), np.int64)  # the summary's count of each n-gram
    hits = np.zeros(2, np.int64)
    # The tokens that would stand on either side of a sentence in the summary, or -1.
    before, after = np.full(sentences, -1, np.int64), np.full(sentences, -1, np.int64)
    picked = np.zeros(sentences, np.bool_)

    def count(gram: int, step: int) -> None:
        if gram >= 0:
            copy = held[gram] + max(step, 0)  # which copy of the n-gram comes or goes
            held[gram] += step
            for reference in range(pooled):
                hits[int(gram >= len(follower))] += step * (counts[gram, reference] >= copy)

    def count_join(left: int, right: int, step: int) -> None:
        if left >= 0 and right >= 0:
            count(_bigram(latest[stems[left]], stems[right], earlier, follower), step)

    def count_sentence(sentence: int, step: int) -> None:
        for i in range(gram_starts[sentence], gram_starts[sentence + 1]):
            count(grams[i], step)
        count_join(before[sentence], starts[sentence], step)
        count_join(starts[sentence + 1] - 1, after[sentence], step)
        count_join(before[sentence], after[sentence], -step)  # the sentence parts these two

    length, score = 0, 0.0
    for turn in range(len(picks)):
        best, best_score = -1, score
        for sentence in range(sentences):
            if picked[sentence] or gram_starts[sentence] == gram_starts[sentence + 1]:
                continue
            count_sentence(sentence, 1)
            tokens = length + starts[sentence + 1] - starts[sentence]
            trial = 0.0
            for n in range(2):
                trial += weights[n] * 2 * hits[n] / max(pooled * (tokens - n) + sizes[n], 1)
            count_sentence(sentence, -1)
            if trial > best_score + _TOLERANCE:
                best, best_score = sentence, trial
        if best < 0:
            return turn
        count_sentence(best, 1)
        picked[best], picks[turn], gains[turn] = True, best, best_score - score
        length, score = length + starts[best + 1] - starts[best], best_score
        for sentence in range(sentences):
            if sentence > best:
                before[sentence] = max(before[sentence], starts[best + 1] - 1)
            elif after[sentence] < 0 or after[sentence] > starts[best]:
                after[sentence] = starts[best]
    return len(picks)
