"""Oracle summaries by greedy, beam or exact search, each at least as good as the one before.

All maximise the unrounded mean of ROUGE-1 and ROUGE-2 F, with the sentences in document order.
"""

from collections.abc import Iterator, Sequence
from typing import Literal, NamedTuple

import numpy as np

from latsum.errors import LatsumError
from latsum.rouge.compiled import compiled
from latsum.rouge.encoding import Indices, Stems
from latsum.rouge.oracle.greedy import OracleSummary, encode_documents, label_encoded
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


def hits_with_each(overlap: Overlap, picks: Indices, others: Indices, joins: bool) -> Indices:
    """Unigram and bigram hits of the sorted picks with each other sentence, and lastly alone.

    `joins` counts the bigrams that cross from one sentence to the next, as ROUGE does.
    """
    result = np.empty((len(others) + 1, 2), np.int64)
    _count_hits(overlap, picks, others, joins, result)
    return result


@compiled
def _count_hits(
    overlap: Overlap, picks: Indices, others: Indices, joins: bool, result: Indices
) -> None:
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
    for i, other in enumerate(others):
        place = np.searchsorted(picks, other)
        before = picks[place - 1] if place else -1
        after = picks[place] if place < len(picks) else -1
        count_sentence(other, before, after, 1)
        result[i, 0], result[i, 1] = hits[0], hits[1]
        count_sentence(other, before, after, -1)
    result[-1, 0], result[-1, 1] = hits[0], hits[1]


Method = Literal["greedy", "beam", "exact"]

BEAM_WIDTH = 16
# The exact search's work on one document, counted in n-grams so that every machine stops alike.
EXACT_BUDGET = 15_000_000
_BRANCH_COST = 2000  # what a branch costs beside its n-grams
_TOLERANCE = 1e-12  # equal fractions can differ in their last bit


class Extract(NamedTuple):
    picks: list[int]  # in document order
    score: float  # from 0 to 1


class SearchTooLargeError(LatsumError):
    """Too many sets of sentences might be the best for the exact search to try them all."""


def best_extracts(
    documents: Sequence[Sequence[str]],
    references: Sequence[Sequence[str]],
    method: Method,
    max_sentences: int | None,
    language: str = "en",
) -> Iterator[Extract]:
    """Each document's extract. A wider search keeps the narrower one's unless it finds a better."""
    return (best for best, _ in _searched(documents, references, method, max_sentences, language))


def beam_oracle(
    documents: Sequence[Sequence[str]],
    references: Sequence[Sequence[str]],
    max_sentences: int | None,
    language: str = "en",
) -> Iterator[OracleSummary]:
    """The beam's sets, each in the order in which a greedy search of that set would take it."""
    for best, overlap in _searched(documents, references, "beam", max_sentences, language):
        picks: list[int] = []
        scores = [0.0]
        while overlap and (others := sorted(set(best.picks) - set(picks))):
            each = scores_with_each(overlap, np.array(sorted(picks), np.int64), np.array(others))
            picks.append(others[each.argmax()])
            scores.append(float(each.max()))
        yield OracleSummary(picks, np.diff(scores).tolist())


def _searched(
    documents: Sequence[Sequence[str]],
    references: Sequence[Sequence[str]],
    method: Method,
    max_sentences: int | None,
    language: str,
) -> Iterator[tuple[Extract, Overlap | None]]:
    encoded = encode_documents(documents, references, language)
    starts = encoded.texts.text_starts
    for row, greedy in enumerate(label_encoded(encoded, ["rouge1", "rouge2"], max_sentences)):
        best, overlap = Extract(sorted(greedy.picks), sum(greedy.gains)), None
        if method != "greedy" and best.picks:
            sentences, summaries = (
                starts[first[row] : first[row + 1] + 1]
                for first in (encoded.first_sentences, encoded.first_references)
            )
            overlap = find_overlap(encoded.texts.stems, sentences, summaries)
            limit = min(max_sentences or len(sentences), len(sentences))
            best = _beam(overlap, limit, best)
            if method == "exact":
                best = _exact(overlap, limit, best)
        yield best, overlap


def _beam(overlap: Overlap, limit: int, best: Extract) -> Extract:
    """Extend the best sets of each size by every sentence that improves them."""
    useful = useful_sentences(overlap)
    beam: dict[tuple[int, ...], float] = {(): 0.0}
    for _ in range(limit):
        grown: dict[tuple[int, ...], float] = {}
        for picks, score in beam.items():
            chosen = np.array(picks, np.int64)
            others = np.delete(useful, np.searchsorted(useful, chosen))
            scores = scores_with_each(overlap, chosen, others)
            for i in np.argsort(-scores, kind="stable")[:BEAM_WIDTH].tolist():
                if scores[i] > score + _TOLERANCE:
                    grown[tuple(sorted([*picks, int(others[i])]))] = float(scores[i])
        if not grown:
            break
        ranked = sorted(grown.items(), key=lambda item: (-item[1], item[0]))
        beam = dict(ranked[:BEAM_WIDTH])
        if ranked[0][1] > best.score + _TOLERANCE:
            best = Extract(list(ranked[0][0]), ranked[0][1])
    return best


def _exact(overlap: Overlap, limit: int, best: Extract) -> Extract:
    """Branch and bound. A branch is some picks, and the sentences that may still join them."""
    joins = _join_bounds(overlap)
    costs = np.diff(overlap.gram_starts) * overlap.counts.shape[1]
    branches = [(np.empty(0, np.int64), useful_sentences(overlap))]
    work = 0
    while branches:
        picks, others = branches.pop()
        work += costs[picks].sum() + costs[others].sum()
        if work > EXACT_BUDGET:
            raise SearchTooLargeError("too many sets of its sentences might be the best")
        scores = scores_with_each(overlap, picks, others)
        if scores.max() > best.score + _TOLERANCE:
            addition = int(others[scores.argmax()])
            best = Extract(sorted([*picks.tolist(), addition]), float(scores.max()))
        room = limit - len(picks)
        if room == 1:
            continue
        deficit, surpluses = _margins(overlap, picks, others, joins, best.score)
        # A sentence with no surplus can leave any better set without lowering its score.
        order = np.argsort(-surpluses, kind="stable")[: np.count_nonzero(surpluses > 0)]
        others, totals = others[order], np.cumsum(np.append(0, surpluses[order]))
        # Branch i takes sentence i and none before it, so at best it takes those just after it.
        places = np.arange(len(others) - 1)
        hopeful = totals[np.minimum(places + room, len(others))] - totals[places] > deficit
        work += _BRANCH_COST * np.count_nonzero(hopeful)
        for i in np.flatnonzero(hopeful)[::-1].tolist():
            branches.append((np.sort(np.append(picks, others[i])), others[i + 1 :]))
    return best


def _margins(
    overlap: Overlap, picks: Indices, others: Indices, joins: Indices, target: float
) -> tuple[float, Floats]:
    """The picks' deficit and each other sentence's surplus, both in unigram hits.

    More sentences can beat the target only if their surpluses add up to more than the deficit.
    The score is `hits1 / d1 + hits2 / d2`, and `d1 / d2` falls as a summary grows, so its value
    now is the most that a bigram hit will be worth. Hits are clipped, so no sentence will add more
    of them later than it does now.
    """
    tokens = np.maximum(overlap.lengths[picks].sum(keepdims=True), 1)
    d1, d2 = denominators(overlap, tokens)[0]
    worth, pooled = np.array([1, d1 / d2]), overlap.counts.shape[1]
    # A later pick may part two of these, so gains are counted as if no join had used up a bigram.
    inner = hits_with_each(overlap, picks, others, False)
    gains = (inner[:-1] - inner[-1]) @ worth + joins[others] * worth[1]
    hits = hits_with_each(overlap, picks, others[:0], True)[-1] @ worth
    deficit = target * (overlap.sizes[0] + pooled * overlap.lengths[picks].sum()) - hits
    return deficit, gains - target * pooled * overlap.lengths[others]


def _join_bounds(overlap: Overlap) -> Indices:
    """For each sentence, the most hits that its joins to the sentences on either side can add."""
    useful = useful_sentences(overlap)
    firsts, lasts = overlap.firsts[useful], overlap.lasts[useful]
    lefts, rights = np.divmod(overlap.keys, overlap.radix)
    entering, leaving = np.zeros((2, len(overlap.lengths)), np.int64)
    for gram in np.flatnonzero(np.isin(lefts - 1, lasts) & np.isin(rights, firsts)).tolist():
        ending, starting = useful[lasts == lefts[gram] - 1], useful[firsts == rights[gram]]
        ending, starting = ending[ending < starting[-1]], starting[starting > ending[0]]
        hits = np.count_nonzero(overlap.counts[gram])
        entering[starting] = np.maximum(entering[starting], hits)
        leaving[ending] = np.maximum(leaving[ending], hits)
    bounds: Indices = entering + leaving
    return bounds
