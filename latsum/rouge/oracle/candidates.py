"""The best few extracts of a document, by the mean F of ROUGE-1, 2 and L. REFRESH learns them."""

from collections.abc import Sequence
from itertools import chain, combinations
from typing import NamedTuple

import numpy as np

from latsum.rouge.encoding import EncodedTexts, encode, offsets
from latsum.rouge.fast import count_pairs
from latsum.rouge.scores import Floats, ratio

_DECIMALS = 12  # equal fractions can differ in their last bit


class Candidate(NamedTuple):
    picks: tuple[int, ...]
    reward: float


def best_candidates(
    sentences: Sequence[str],
    references: Sequence[str],
    *,
    pool: int,
    sizes: range,
    keep: int,
    language: str = "en",
) -> list[Candidate]:
    """The `keep` best subsets of the `pool` best sentences. Ties go to the shorter and earlier.

    A document too short for any of the `sizes` is its own only candidate.
    """
    texts = encode([*references, *sentences], language)
    alone = _rewards(texts, len(references), [(index,) for index in range(len(sentences))])
    best = sorted(np.argsort(-alone, kind="stable")[:pool].tolist())
    subsets = [picks for size in sizes for picks in combinations(best, size)] or [tuple(best)]
    rewards = _rewards(texts, len(references), subsets)
    kept = np.argsort(-rewards, kind="stable")[:keep]
    return [Candidate(subsets[index], float(rewards[index])) for index in kept]


def _rewards(texts: EncodedTexts, references: int, subsets: Sequence[tuple[int, ...]]) -> Floats:
    subset, reference = np.divmod(np.arange(len(subsets) * references), references)
    counts = count_pairs(_with_subsets(texts, references, subsets), references + subset, reference)
    hits, written, wanted = (each.reshape(-1, references, 3).sum(axis=1) for each in counts)
    rewards: Floats = ratio(2 * hits, written + wanted).mean(axis=1).round(_DECIMALS)
    return rewards


def _with_subsets(
    texts: EncodedTexts, references: int, subsets: Sequence[tuple[int, ...]]
) -> EncodedTexts:
    """The references, and then each subset of the sentences as a text. No string is read again."""
    first_sentence = texts.first_lines[references]
    picks = np.fromiter(chain.from_iterable(subsets), np.int64)
    lines = np.append(np.arange(first_sentence), first_sentence + picks)
    lengths = np.diff(texts.line_starts)[lines]
    starts = np.append(0, lengths.cumsum())
    tokens = np.arange(starts[-1]) + np.repeat(texts.line_starts[lines] - starts[:-1], lengths)
    first_lines = np.append(
        texts.first_lines[:references], first_sentence + offsets(list(map(len, subsets)))
    )
    return EncodedTexts(texts.stems[tokens], starts, first_lines, texts.stem_count)
