"""The built-in engine with ROUGE-SU4 or a length limit, again equal to the script."""

from collections.abc import Callable, Container, Sequence
from itertools import chain

import numpy as np
from numpy.typing import NDArray

from latsum.rouge.compiled import compiled, heed_signals
from latsum.rouge.encoding import Indices, Stems, encode
from latsum.rouge.fast import BATCH_SIZE, chain_followers, count_pairs, pooled_scores
from latsum.rouge.lcs import union_lcs
from latsum.rouge.scores import Floats
from latsum.rouge.terms import spelt_in_ascii
from latsum.rouge.variants import Variant

_REACH = 5  # a skip bigram's second word lies at most this far from its first


def score_documents(
    summaries: Sequence[str],
    references: Sequence[Sequence[str]],
    language: str,
    variant: Variant,
    foreign: Container[int] = (),
) -> Floats:
    """As `fast.score_documents`. The `foreign` rows are spelt in ASCII once they are cut."""

    def cut_texts(rows: range, cut: Callable[[str], str]) -> list[str]:
        def read(row: int, text: str) -> str:
            return spelt_in_ascii(cut(text)) if row in foreign else cut(text)

        gold = ([read(row, text) for text in references[row]] for row in rows)
        return [*(read(row, summaries[row]) for row in rows), *chain.from_iterable(gold)]

    scores = np.empty((len(summaries), 3 + variant.su4, 3))
    for start in range(0, len(summaries), BATCH_SIZE):
        rows = range(len(summaries))[start : start + BATCH_SIZE]
        for_lcs = cut_texts(rows, variant.cut_for_lcs) if variant.limit_bytes else []
        texts = encode(cut_texts(rows, variant.cut) + for_lcs, language)
        sizes = [len(references[row]) for row in rows]
        owners = np.repeat(np.arange(len(rows)), sizes)
        pairs = owners, len(rows) + np.arange(len(owners))

        counts = np.zeros((3, len(owners), 3 + variant.su4), np.int64)
        counts[:, :, :3] = count_pairs(texts, *pairs)
        if for_lcs:
            _recount_lcs(*texts, *pairs, len(for_lcs), counts)
        if variant.su4:
            _count_su4(texts.stems, texts.text_starts, texts.stem_count, *pairs, counts)
        scores[start : start + BATCH_SIZE] = pooled_scores(counts, sizes)
    return scores


@compiled
def _recount_lcs(
    stems: Stems,
    line_starts: Indices,
    first_lines: Indices,
    stem_count: int,
    summaries: Indices,
    references: Indices,
    ahead: int,
    counts: Indices,
) -> None:
    """A text's form for ROUGE-L lies `ahead` of it. Those give the LCS and recall's denominator,
    but a word counts at most as often as both of the rightly cut texts have it."""
    scratch, masks = np.zeros(stem_count, np.int32), np.zeros(stem_count, np.uint64)
    steps = 0
    for pair in range(len(summaries)):
        s, r = summaries[pair] + ahead, references[pair] + ahead
        summary_lines = line_starts[first_lines[s] : first_lines[s + 1] + 1]
        reference_lines = line_starts[first_lines[r] : first_lines[r + 1] + 1]
        shared = union_lcs(stems, summary_lines, reference_lines, masks)
        for text in (s - ahead, r - ahead):
            cut = stems[line_starts[first_lines[text]] : line_starts[first_lines[text + 1]]]
            shared = _clipped(shared, cut, scratch)
        length = reference_lines[-1] - reference_lines[0]
        counts[0, pair, 2], counts[2, pair, 2] = len(shared), length
        steps = heed_signals(steps + (summary_lines[-1] - summary_lines[0] + 1) * (length + 1))


@compiled
def _clipped(tokens: Stems, allowed: Stems, unmatched: NDArray[np.int32]) -> Stems:
    kept, count = np.empty_like(tokens), 0
    for stem in allowed:
        unmatched[stem] += 1
    for stem in tokens:
        if unmatched[stem]:
            unmatched[stem] -= 1
            kept[count] = stem
            count += 1
    for stem in allowed:
        unmatched[stem] = 0
    return kept[:count]


@compiled
def _count_su4(
    stems: Stems,
    starts: Indices,
    stem_count: int,
    summaries: Indices,
    references: Indices,
    counts: Indices,
) -> None:
    """Skip bigrams, and the words that start one: the script leaves out a text's last word."""
    by_stem = np.zeros((3, stem_count), np.int32)
    steps = 0
    for pair in range(len(summaries)):
        summary = stems[starts[summaries[pair]] : starts[summaries[pair] + 1]]
        reference = stems[starts[references[pair]] : starts[references[pair] + 1]]
        counts[0, pair, 3] = _su4_hits(summary, reference, by_stem)
        for side, length in ((1, len(summary)), (2, len(reference))):
            for followers in range(1, length):
                counts[side, pair, 3] += 1 + min(followers, _REACH)
        steps = heed_signals(steps + _REACH * (len(summary) + len(reference) + 1))


@compiled
def _su4_hits(summary: Stems, reference: Stems, by_stem: NDArray[np.int32]) -> int:
    """For each first stem, match the stems within reach of it on one side with the other's."""
    in_summary, in_reference, unmatched = by_stem[0], by_stem[1], by_stem[2]
    summary_chain = chain_followers(summary, in_summary)
    reference_chain = chain_followers(reference, in_reference)
    hits = 0
    for first in reference:
        position, unmatched_firsts = in_reference[first], 0
        while position:
            unmatched_firsts += 1
            for stem in reference[position : position + _REACH]:
                unmatched[stem] += 1
            position = reference_chain[position]
        position = in_summary[first]
        while position:
            hits += unmatched_firsts > 0
            unmatched_firsts -= 1
            for stem in summary[position : position + _REACH]:
                if unmatched[stem]:
                    unmatched[stem] -= 1
                    hits += 1
            position = summary_chain[position]
        position = in_reference[first]
        while position:
            for stem in reference[position : position + _REACH]:
                unmatched[stem] = 0
            position = reference_chain[position]
        in_summary[first] = in_reference[first] = 0
    for stem in summary:
        in_summary[stem] = 0
    return hits
