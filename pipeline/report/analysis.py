"""Where a system picks, how its score goes with its length, and how much it repeats itself."""

from collections.abc import Sequence
from statistics import fmean
from typing import Any

import numpy as np

from latsum.pipeline.report.run import Run
from latsum.rouge.scores import MEASURES, STATISTICS, Floats
from latsum.rouge.terms import words

DEEPEST_SENTENCE = 30
LENGTH_GROUPS = 5

_SCORES = [f"{measure}_{statistic}" for measure in MEASURES for statistic in STATISTICS]
POINT = ["system", "budget", "words", "documents", "mean_f", *_SCORES]

Picks = Sequence[Sequence[int]]


def picks_by_number(picks: Picks) -> Floats:
    """The percentage of documents in which each of the first sentences is picked."""
    counts = np.bincount([pick for each in picks for pick in each], minlength=DEEPEST_SENTENCE)
    return 100 * counts[:DEEPEST_SENTENCE] / len(picks)


def picks_by_tenth(picks: Picks, lengths: Sequence[int]) -> Floats:
    """The percentage of picks whose middle lies in each tenth of its document."""
    documents = zip(picks, lengths, strict=True)
    tenths = [(10 * pick + 5) // length for each, length in documents for pick in each]
    return 100 * np.bincount(tenths, minlength=10) / len(tenths)


def score_by_length(summaries: Sequence[str], scores: Floats) -> tuple[list[float], list[float]]:
    """The mean length and the mean score of the shortest fifth, the next fifth, and so on."""
    lengths = np.array([len(summary.split()) for summary in summaries])
    groups = np.array_split(lengths.argsort(kind="stable"), min(LENGTH_GROUPS, len(lengths)))
    return [lengths[rows].mean() for rows in groups], [scores[rows].mean() for rows in groups]


def by_budget(run: Run) -> dict[str, list[dict[str, Any]]]:
    """Each system's points, as means over its seeds. The one with no budget is the table's own."""

    def mean(system: str, seeds: Sequence[dict[str, Any]]) -> dict[str, Any]:
        means = {key: fmean(seed[key] for seed in seeds) for key in ("words", *_SCORES)}
        mean_f = fmean(means[f"{measure}_f"] for measure in MEASURES)
        point = {**seeds[0], **means, "system": system, "mean_f": mean_f}
        return {key: point[key] for key in POINT}

    return {
        system: [
            mean(system, points)
            for points in zip(*(own.get("by_budget", []) for own in seeds.values()), strict=False)
        ]
        for system, seeds in run.totals(run.split).items()
    }


def repetition(summaries: Sequence[str], language: str) -> float:
    """The mean percentage of a summary's word trigrams that it has had before."""

    def share(summary: str) -> float:
        said = words(summary, language)
        trigrams = list(zip(said, said[1:], said[2:], strict=False))
        return 1 - len(set(trigrams)) / len(trigrams) if trigrams else 0

    return 100 * fmean(map(share, summaries))
