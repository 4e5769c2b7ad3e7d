"""The built-in engine: each document's scores, equal to those of ROUGE-1.5.5 in every digit.

In other languages than English, only the words and their stems differ.
"""

from collections.abc import Iterable, Sequence
from itertools import chain
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from latsum.rouge.compiled import compiled, heed_signals
from latsum.rouge.encoding import EncodedTexts, Indices, Stems, encode, offsets
from latsum.rouge.lcs import union_lcs
from latsum.rouge.scores import Floats, check_references, five_decimals, ratio


class Counts(NamedTuple):
    """Arrays of shape [pairs, measures]: the shared n-grams, and all those of each side."""

    hits: Indices
    summary: Indices
    reference: Indices


def count_pairs(texts: EncodedTexts, summaries: Indices, references: Indices) -> Counts:
    """Compare the text numbered `summaries[i]` with the one numbered `references[i]`."""
    counts = np.zeros((3, len(summaries), 3), np.int64)
    _count(*texts, summaries, references, counts)
    return Counts(*counts)


@compiled
def _count(
    stems: Stems,
    line_starts: Indices,
    first_lines: Indices,
    stem_count: int,
    summaries: Indices,
    references: Indices,
    counts: Indices,
) -> None:
    hits = counts[0]
    # Scratch with an entry for each stem, which each user leaves zeroed.
    by_stem, masks = np.zeros((3, stem_count), np.int32), np.zeros(stem_count, np.uint64)
    steps = 0
    for pair in range(len(summaries)):
        s, r = summaries[pair], references[pair]
        summary_lines = line_starts[first_lines[s] : first_lines[s + 1] + 1]
        reference_lines = line_starts[first_lines[r] : first_lines[r + 1] + 1]
        summary = stems[summary_lines[0] : summary_lines[-1]]
        reference = stems[reference_lines[0] : reference_lines[-1]]
        steps = heed_signals(steps + (len(summary) + 1) * (len(reference) + 1))
        for side, tokens in ((1, len(summary)), (2, len(reference))):
            counts[side, pair, 0] = counts[side, pair, 2] = tokens
            counts[side, pair, 1] = max(tokens - 1, 0)

        hits[pair, 0] = _unigram_hits(summary, reference, by_stem[0])
        if hits[pair, 0] <= 1:  # then no bigram is shared, and the LCS is that word
            hits[pair, 2] = hits[pair, 0]
            continue
        hits[pair, 1] = _bigram_hits(summary, reference, by_stem)
        union = union_lcs(stems, summary_lines, reference_lines, masks)
        hits[pair, 2] = _unigram_hits(summary, union, by_stem[0])


@compiled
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


@compiled
def _bigram_hits(summary: Stems, reference: Stems, by_stem: NDArray[np.int32]) -> int:
    """For each first stem, match the stems that follow it on one side with those on the other."""
    in_summary, in_reference, unmatched = by_stem[0], by_stem[1], by_stem[2]
    summary_chain = chain_followers(summary, in_summary)
    reference_chain = chain_followers(reference, in_reference)
    hits = 0
    for first in reference:
        position = in_reference[first]
        while position:
            unmatched[reference[position]] += 1
            position = reference_chain[position]
        position = in_summary[first]
        while position:
            if unmatched[summary[position]]:
                unmatched[summary[position]] -= 1
                hits += 1
            position = summary_chain[position]
        position = in_reference[first]
        while position:
            unmatched[reference[position]] = 0
            position = reference_chain[position]
        in_summary[first] = in_reference[first] = 0
    for stem in summary:
        in_summary[stem] = 0
    return hits


@compiled
def chain_followers(text: Stems, latest: NDArray[np.int32]) -> NDArray[np.int32]:
    """Each stem comes to head a chain of the positions that follow it. 0 ends a chain."""
    earlier = np.empty(len(text), np.int32)
    for position in range(1, len(text)):
        earlier[position] = latest[text[position - 1]]
        latest[text[position - 1]] = position
    return earlier


BATCH_SIZE = 4096  # bounds the memory that a large table takes


def score_documents(
    summaries: Sequence[str], references: Sequence[Sequence[str]], language: str = "en"
) -> Floats:
    """Precision, recall and F from 0 to 1, with the shape [documents, measures, 3]."""
    check_references(len(summaries), references)
    scores = np.empty((len(summaries), 3, 3))
    for start in range(0, len(summaries), BATCH_SIZE):
        batch = slice(start, start + BATCH_SIZE)
        scores[batch] = _score_batch(summaries[batch], references[batch], language)
    return scores


def _score_batch(
    summaries: Sequence[str], references: Sequence[Sequence[str]], language: str
) -> Floats:
    texts = encode([*summaries, *chain.from_iterable(references)], language)
    sizes = [len(group) for group in references]
    owners = np.repeat(np.arange(len(summaries)), sizes)
    return pooled_scores(count_pairs(texts, owners, len(summaries) + np.arange(len(owners))), sizes)


def pooled_scores(counts: Iterable[Indices], sizes: Sequence[int]) -> Floats:
    """The script pools each document's `sizes` references by adding up all three `Counts`."""
    hits, summary, reference = (np.add.reduceat(each, offsets(sizes)[:-1]) for each in counts)

    precision = five_decimals(ratio(hits, summary))
    recall = five_decimals(ratio(hits, reference))
    f = five_decimals(ratio(precision * recall, 0.5 * precision + 0.5 * recall))
    return np.stack([precision, recall, f], axis=-1)
