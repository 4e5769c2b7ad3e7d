"""The built-in engine: each document's scores, equal to those of ROUGE-1.5.5 in every digit.

Numba's cache notices a change only in a kernel's own file, so no kernel calls into another file.

In other languages than English, only the words and their stems differ.
"""

from collections.abc import Sequence
from itertools import chain
from typing import NamedTuple

import numpy as np
from numba import njit
from numpy.typing import NDArray

from latsum.rouge.encoding import EncodedTexts, Indices, Stems, encode, offsets
from latsum.rouge.scores import Floats, check_references, five_decimals, ratio

_ONE = np.uint64(1)
_ALL_ONES = ~np.uint64(0)


class Counts(NamedTuple):
    """Arrays of shape [pairs, measures]: the shared n-grams, and all those of each side."""

    hits: Indices
    summary: Indices
    reference: Indices


def count_pairs(texts: EncodedTexts, summaries: Indices, references: Indices) -> Counts:
    """Compare the text numbered `summaries[i]` with the one numbered `references[i]`."""
    return Counts(*_count(*texts, summaries, references))


@njit(cache=True, nogil=True)
def _count(
    stems: Stems,
    line_starts: Indices,
    first_lines: Indices,
    stem_count: int,
    summaries: Indices,
    references: Indices,
) -> Indices:
    counts = np.zeros((3, len(summaries), 3), np.int64)
    hits = counts[0]
    by_stem = np.zeros(stem_count, np.int32)  # scratch, which each user leaves zeroed
    for pair in range(len(summaries)):
        s, r = summaries[pair], references[pair]
        summary_lines = line_starts[first_lines[s] : first_lines[s + 1] + 1]
        reference_lines = line_starts[first_lines[r] : first_lines[r + 1] + 1]
        summary = stems[summary_lines[0] : summary_lines[-1]]
        reference = stems[reference_lines[0] : reference_lines[-1]]
        for side, tokens in ((1, len(summary)), (2, len(reference))):
            counts[side, pair, 0] = counts[side, pair, 2] = tokens
            counts[side, pair, 1] = max(tokens - 1, 0)

        hits[pair, 0] = _unigram_hits(summary, reference, by_stem)
        if hits[pair, 0] <= 1:  # then no bigram is shared, and the LCS is that word
            hits[pair, 2] = hits[pair, 0]
            continue
        hits[pair, 1] = _bigram_hits(summary, reference, by_stem)
        union = _union_lcs(stems, summary_lines, reference_lines, by_stem)
        hits[pair, 2] = _unigram_hits(summary, union, by_stem)
    return counts


@njit(cache=True, nogil=True)
def _unigram_hits(summary: Stems, reference: Stems, unmatched: NDArray[np.int32]) -> int:
    for stem in reference:
        unmatched[stem] += 1
    hits = 0
    for stem in summary:
        if unmatched[stem] > 0:
            unmatched[stem] -= 1
            hits += 1
    for stem in reference:
        unmatched[stem] = 0
    return hits


@njit(cache=True, nogil=True)
def _bigram_hits(summary: Stems, reference: Stems, latest: NDArray[np.int32]) -> int:
    # Each stem heads a chain of the positions that follow it. A match leaves the chain.
    earlier = np.empty(len(reference), np.int32)
    for position in range(1, len(reference)):
        earlier[position] = latest[reference[position - 1]]
        latest[reference[position - 1]] = position
    hits = 0
    for i in range(len(summary) - 1):
        later, position = 0, latest[summary[i]]
        while position and reference[position] != summary[i + 1]:
            later, position = position, earlier[position]
        if position:
            hits += 1
            if later:
                earlier[later] = earlier[position]
            else:
                latest[summary[i]] = earlier[position]
    for stem in reference:
        latest[stem] = 0
    return hits


@njit(cache=True, nogil=True)
def _union_lcs(
    stems: Stems, summary_lines: Indices, reference_lines: Indices, mask_row: NDArray[np.int32]
) -> Stems:
    """The reference's tokens that lie on their sentence's LCS with some summary sentence."""
    reference = stems[reference_lines[0] : reference_lines[-1]]
    marked = np.zeros(len(reference), np.bool_)
    longest = 0
    for line in range(len(summary_lines) - 1):
        longest = max(longest, summary_lines[line + 1] - summary_lines[line])

    for line in range(len(reference_lines) - 1):
        start = reference_lines[line] - reference_lines[0]
        end = reference_lines[line + 1] - reference_lines[0]
        sentence, blocks = reference[start:end], (end - start + 63) // 64
        masks = np.zeros((len(sentence) + 1, blocks), np.uint64)  # row 0 is for absent stems
        for i, stem in enumerate(sentence):
            if not mask_row[stem]:
                mask_row[stem] = i + 1
            masks[mask_row[stem], i >> 6] |= _ONE << np.uint64(i & 63)
        flat = np.empty((longest + 1, blocks), np.uint64)
        for other in range(len(summary_lines) - 1):
            candidate = stems[summary_lines[other] : summary_lines[other + 1]]
            _fill_lcs_table(candidate, masks, mask_row, flat)
            _mark_lcs(sentence, candidate, flat, marked[start:end])
        for stem in sentence:
            mask_row[stem] = 0
    return reference[marked]


@njit(cache=True, nogil=True)
def _fill_lcs_table(
    candidate: Stems,
    masks: NDArray[np.uint64],
    mask_row: NDArray[np.int32],
    flat: NDArray[np.uint64],
) -> None:
    """The LCS table at one bit a cell, 64 cells a step (the bit-vector form of the recurrence).

    Bit i of `flat[j]` is set if reference token i adds nothing to the LCS with `candidate[:j]`.
    """
    flat[0] = _ALL_ONES
    for j, stem in enumerate(candidate):
        carry = np.uint64(0)
        for block in range(flat.shape[1]):
            before, mask = flat[j, block], masks[mask_row[stem], block]
            partial = before + (before & mask)
            total = partial + carry
            carry = np.uint64(partial < before or total < partial)
            flat[j + 1, block] = total | (before & ~mask)


@njit(cache=True, nogil=True)
def _mark_lcs(
    sentence: Stems, candidate: Stems, flat: NDArray[np.uint64], marked: NDArray[np.bool_]
) -> None:
    """Walk back along the LCS that the script picks: on a tie, it drops the reference's token."""
    i, j = len(sentence) - 1, len(candidate) - 1
    while i >= 0 and j >= 0:
        if sentence[i] == candidate[j]:
            marked[i] = True
            i, j = i - 1, j - 1
        elif (flat[j + 1, i >> 6] >> np.uint64(i & 63)) & _ONE:
            i -= 1
        else:
            j -= 1


_BATCH_SIZE = 4096  # bounds the memory that a large table takes


def score_documents(
    summaries: Sequence[str], references: Sequence[Sequence[str]], language: str = "en"
) -> Floats:
    """Precision, recall and F from 0 to 1, with the shape [documents, measures, 3]."""
    check_references(len(summaries), references)
    scores = np.empty((len(summaries), 3, 3))
    for start in range(0, len(summaries), _BATCH_SIZE):
        batch = slice(start, start + _BATCH_SIZE)
        scores[batch] = _score_batch(summaries[batch], references[batch], language)
    return scores


def _score_batch(
    summaries: Sequence[str], references: Sequence[Sequence[str]], language: str
) -> Floats:
    texts = encode([*summaries, *chain.from_iterable(references)], language)
    sizes = [len(group) for group in references]
    owners = np.repeat(np.arange(len(summaries)), sizes)
    counts = count_pairs(texts, owners, len(summaries) + np.arange(len(owners)))
    # The script pools a document's references by adding up all three counts.
    hits, summary, reference = (np.add.reduceat(each, offsets(sizes)[:-1]) for each in counts)

    precision = five_decimals(ratio(hits, summary))
    recall = five_decimals(ratio(hits, reference))
    f = five_decimals(ratio(precision * recall, 0.5 * precision + 0.5 * recall))
    return np.stack([precision, recall, f], axis=-1)
