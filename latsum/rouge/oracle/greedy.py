"""Extractive labels: add the sentence that raises ROUGE most, until none does.

With the references laid end to end, a unigram's id is a position where it occurs, and a bigram's
id is such a position plus the references' length. -1 stands for any other n-gram.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import chain
from typing import Literal, NamedTuple, get_args

import numpy as np

from latsum.errors import LatsumError
from latsum.rouge.compiled import compiled, heed_signals
from latsum.rouge.encoding import EncodedTexts, Indices, Stems, encode, offsets
from latsum.rouge.scores import Floats, check_lists, check_references, measure_weights

_TOLERANCE = 1e-12  # equal fractions can differ in their last bit
_SPREAD = 0x2545F4914F6CDD1D


class _References(NamedTuple):
    latest: Indices  # by stem: its last position, or -1
    keys: Indices  # by position: the key of the bigram that starts there
    slots: Indices  # a hash table of such positions, with -1 where it is free
    counts: Indices  # [n-gram ids, references]
    sizes: Indices  # the pooled numbers of unigrams and of bigrams


@compiled
def pick_sentences(
    stems: Stems,
    text_starts: Indices,
    stem_count: int,
    first_sentences: Indices,
    first_references: Indices,
    weights: Floats,
    limit: int,
    picks: Indices,
    gains: Floats,
    counts: Indices,
) -> None:
    """Fill in each document's picks and gains, from its first sentence's offset on, and counts."""
    latest = np.full(stem_count, -1, np.int64)
    steps = 0
    for document in range(len(counts)):
        bounds = text_starts[first_references[document] : first_references[document + 1] + 1]
        references = _index_references(stems, bounds, latest)
        first, last = first_sentences[document], first_sentences[document + 1]
        room = slice(first, first + min(limit, last - first))
        starts = text_starts[first : last + 1]
        counts[document] = _search(stems, starts, references, weights, picks[room], gains[room])
        steps = heed_signals(steps + (counts[document] + 1) * (starts[-1] - starts[0]))
        for stem in stems[bounds[0] : bounds[-1]]:
            latest[stem] = -1


@compiled
def _index_references(stems: Stems, bounds: Indices, latest: Indices) -> _References:
    tokens, starts = stems[bounds[0] : bounds[-1]], bounds - bounds[0]
    for position, stem in enumerate(tokens):
        latest[stem] = position
    size = 16
    while size < 8 * len(tokens):  # most searches are for an absent bigram, and end at once
        size *= 2
    keys, slots = np.empty(len(tokens), np.int64), np.full(size, -1, np.int64)

    counts, sizes = np.zeros((2 * len(tokens), len(starts) - 1), np.int64), np.zeros(2, np.int64)
    for reference in range(len(starts) - 1):
        for position in range(starts[reference], starts[reference + 1]):
            counts[latest[tokens[position]], reference] += 1
            sizes[0] += 1
            if position + 1 < starts[reference + 1]:
                keys[position] = _key(latest[tokens[position]], latest[tokens[position + 1]])
                slot = _slot(keys[position], keys, slots)
                if slots[slot] < 0:
                    slots[slot] = position
                counts[len(tokens) + slots[slot], reference] += 1
                sizes[1] += 1
    return _References(latest, keys, slots, counts, sizes)


@compiled
def _key(first: int, second: int) -> int:
    return (first << 32) + second


@compiled
def _slot(key: int, keys: Indices, slots: Indices) -> int:
    slot = (key * _SPREAD >> 36) & (len(slots) - 1)
    while slots[slot] >= 0 and keys[slots[slot]] != key:
        slot = (slot + 1) & (len(slots) - 1)
    return slot


@compiled
def _bigram(first: int, second: int, keys: Indices, slots: Indices) -> int:
    """The id of the bigram of two unigram ids."""
    if first < 0 or second < 0:
        return -1
    position: int = slots[_slot(_key(first, second), keys, slots)]
    return position + len(keys) if position >= 0 else -1


@compiled
def _shared_grams(
    stems: Stems, starts: Indices, references: _References
) -> tuple[Indices, Indices]:
    """The ids of the references' n-grams inside each sentence, and each sentence's offset."""
    latest, keys, slots, _, _ = references
    grams, gram_starts = np.empty(2 * (starts[-1] - starts[0]), np.int64), np.zeros_like(starts)
    found = 0
    for sentence in range(len(starts) - 1):
        previous = -1
        for position in range(starts[sentence], starts[sentence + 1]):
            unigram = latest[stems[position]]
            if unigram >= 0:
                grams[found] = unigram
                found += 1
                grams[found] = _bigram(previous, unigram, keys, slots)
                found += grams[found] >= 0
            previous = unigram
        gram_starts[sentence + 1] = found
    return grams, gram_starts


@compiled
def _search(
    stems: Stems,
    starts: Indices,
    references: _References,
    weights: Floats,
    picks: Indices,
    gains: Floats,
) -> int:
    latest, keys, slots, counts, sizes = references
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
                hits[int(gram >= len(keys))] += step * (counts[gram, reference] >= copy)

    def count_join(left: int, right: int, step: int) -> None:
        if left >= 0 and right >= 0:
            count(_bigram(latest[stems[left]], latest[stems[right]], keys, slots), step)

    def count_sentence(sentence: int, step: int) -> None:
        for i in range(gram_starts[sentence], gram_starts[sentence + 1]):
            count(grams[i], step)
        count_join(before[sentence], starts[sentence], step)
        count_join(starts[sentence + 1] - 1, after[sentence], step)
        count_join(before[sentence], after[sentence], -step)  # the sentence parts these two

    length, score, steps = 0, 0.0, 0
    for turn in range(len(picks)):
        steps = heed_signals(steps + sentences + gram_starts[-1] * pooled)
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


OracleMeasure = Literal["rouge1", "rouge2"]


@dataclass(frozen=True)
class OracleSummary:
    picks: list[int]  # sentence indices, in the order of picking
    gains: list[float]  # what each pick added to the mean F, which runs from 0 to 1


class EncodedDocuments(NamedTuple):
    texts: EncodedTexts  # every sentence, then every reference
    first_sentences: Indices  # for each document, an offset into the texts
    first_references: Indices


def greedy_oracle(
    documents: Sequence[Sequence[str]],
    references: Sequence[Sequence[str]],
    measures: Sequence[OracleMeasure],
    max_sentences: int | None,
    language: str = "en",
) -> list[OracleSummary]:
    """Label each document, given as its sentences, against its list of references.

    The objective is the unrounded mean F of the picked sentences in document order.
    Ties go to the earliest sentence. A document that shares nothing gets no picks.
    """
    return label_encoded(encode_documents(documents, references, language), measures, max_sentences)


def encode_documents(
    documents: Sequence[Sequence[str]], references: Sequence[Sequence[str]], language: str = "en"
) -> EncodedDocuments:
    check_lists(len(documents), documents, "sentences")
    check_references(len(documents), references)
    groups = [*documents, *references]
    starts = offsets([len(group) for group in groups])
    texts = encode(list(chain.from_iterable(groups)), language)
    return EncodedDocuments(texts, starts[: len(documents) + 1], starts[len(documents) :])


def label_encoded(
    documents: EncodedDocuments, measures: Sequence[OracleMeasure], max_sentences: int | None
) -> list[OracleSummary]:
    weights = np.array(measure_weights(measures, get_args(OracleMeasure)))
    if max_sentences is not None and max_sentences < 1:
        raise LatsumError(f"max_sentences is {max_sentences}. Give 1 or more, or no limit.")
    texts, first_sentences, first_references = documents
    limit = int(first_sentences[-1]) if max_sentences is None else max_sentences
    picks, gains = np.zeros(first_sentences[-1], np.int64), np.zeros(first_sentences[-1])
    counts = np.zeros(len(first_sentences) - 1, np.int64)
    pick_sentences(
        texts.stems,
        texts.text_starts,
        texts.stem_count,
        first_sentences,
        first_references,
        weights,
        limit,
        picks,
        gains,
        counts,
    )
    return [
        OracleSummary(picks[start : start + count].tolist(), gains[start : start + count].tolist())
        for start, count in zip(first_sentences[:-1].tolist(), counts.tolist(), strict=True)
    ]
