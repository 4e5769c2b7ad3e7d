"""What a document shares with its references, for searches that try many sets of its sentences."""

from typing import NamedTuple

import numpy as np
from numba import njit

from latsum.rouge.encoding import Indices, Stems
from latsum.rouge.scores import Floats


class Overlap(NamedTuple):
    """An n-gram's key is its stem, or `(first + 1) * radix + second`. Its id is the key's rank."""

    keys: Indices  # of the references' n-grams, sorted
    radix: int
    counts: Indices  # [n-gram ids, references]
    sizes: Indices  # the references' pooled numbers of unigrams and of bigrams
    grams: Indices  # the ids of those n-grams that lie inside each sentence
    gram_starts: Indices  # by sentence: an offset into `grams`
    lengths: Indices  # by sentence, as are the first and last stems
    firsts: Indices
    lasts: Indices


def find_overlap(stems: Stems, sentence_starts: Indices, reference_starts: Indices) -> Overlap:
    sentences = stems[sentence_starts[0] : sentence_starts[-1]].astype(np.int64)
    references = stems[reference_starts[0] : reference_starts[-1]].astype(np.int64)
    radix = int(max(sentences.max(initial=0), references.max(initial=0))) + 1

    wanted, owners = _keys(references, reference_starts, radix)
    keys, ids = np.unique(wanted, return_inverse=True)
    counts = np.zeros((len(keys), len(reference_starts) - 1), np.int64)
    np.add.at(counts, (ids, owners), 1)
    sizes = np.array([len(references), len(wanted) - len(references)])

    offered, owners = _keys(sentences, sentence_starts, radix)
    shared = np.isin(offered, keys)
    grams = np.searchsorted(keys, offered[shared])
    gram_starts = np.searchsorted(owners[shared], np.arange(len(sentence_starts)))
    starts, padded = sentence_starts - sentence_starts[0], np.append(sentences, 0)
    firsts, lasts = padded[starts[:-1]], padded[starts[1:] - 1]
    return Overlap(keys, radix, counts, sizes, grams, gram_starts, np.diff(starts), firsts, lasts)


def _keys(stems: Indices, starts: Indices, radix: int) -> tuple[Indices, Indices]:
    """The key of each unigram and bigram, text by text, and the number of its text."""
    owners = np.repeat(np.arange(len(starts) - 1), np.diff(starts))
    bigrams = np.full_like(stems, -1)
    bigrams[1:] = np.where(owners[1:] == owners[:-1], (stems[:-1] + 1) * radix + stems[1:], -1)
    keys = np.stack([stems, bigrams], axis=1).ravel()
    return keys[keys >= 0], np.repeat(owners, 2)[keys >= 0]


def useful_sentences(overlap: Overlap) -> Indices:
    """Those that share a word. Any other only lowers precision and parts its neighbours."""
    return np.flatnonzero(np.diff(overlap.gram_starts))


def denominators(overlap: Overlap, tokens: Indices) -> Indices:
    """F's denominators [summaries, 2], for summaries of these lengths. F is 2 hits over this."""
    pooled = overlap.counts.shape[1] * (tokens[:, None] - np.arange(2))
    sizes: Indices = np.maximum(pooled + overlap.sizes, 1)
    return sizes


def scores_with_each(overlap: Overlap, picks: Indices, others: Indices) -> Floats:
    """The mean of ROUGE-1 and ROUGE-2 F for the picks together with each other sentence."""
    hits = hits_with_each(overlap, picks, others, True)[:-1]
    tokens = overlap.lengths[picks].sum() + overlap.lengths[others]
    scores: Floats = (hits / denominators(overlap, tokens)).sum(axis=1)
    return scores


@njit(cache=True, nogil=True)
def hits_with_each(overlap: Overlap, picks: Indices, others: Indices, joins: bool) -> Indices:
    """Unigram and bigram hits of the sorted picks with each other sentence, and lastly alone.

    `joins` counts the bigrams that cross from one sentence to the next, as ROUGE does.
    """
    keys, radix, counts, _, grams, gram_starts, _, firsts, lasts = overlap
    held, hits = np.zeros(len(keys), np.int64), np.zeros(2, np.int64)

    def count(gram: int, step: int) -> None:
        copy = held[gram] + max(step, 0)  # which copy of the n-gram comes or goes
        held[gram] += step
        for reference in range(counts.shape[1]):
            hits[int(keys[gram] >= radix)] += step * (counts[gram, reference] >= copy)

    def count_join(left: int, right: int, step: int) -> None:
        if joins and left >= 0 and right >= 0:
            key = (lasts[left] + 1) * radix + firsts[right]
            gram = np.searchsorted(keys, key)
            if gram < len(keys) and keys[gram] == key:
                count(gram, step)

    def count_sentence(sentence: int, before: int, after: int, step: int) -> None:
        for i in range(gram_starts[sentence], gram_starts[sentence + 1]):
            count(grams[i], step)
        count_join(before, sentence, step)
        count_join(sentence, after, step)
        count_join(before, after, -step)  # the sentence parts these two

    for i, pick in enumerate(picks):
        count_sentence(pick, picks[i - 1] if i else -1, -1, 1)
    result = np.empty((len(others) + 1, 2), np.int64)
    for i, other in enumerate(others):
        place = np.searchsorted(picks, other)
        before = picks[place - 1] if place else -1
        after = picks[place] if place < len(picks) else -1
        count_sentence(other, before, after, 1)
        result[i, 0], result[i, 1] = hits[0], hits[1]
        count_sentence(other, before, after, -1)
    result[-1, 0], result[-1, 1] = hits[0], hits[1]
    return result
