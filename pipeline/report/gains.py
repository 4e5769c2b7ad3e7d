"""The comparisons that the report tests."""

from typing import Any, NamedTuple

import numpy as np

from latsum.pipeline.report.best import mean_f
from latsum.pipeline.report.run import Run
from latsum.rouge.scores import MEASURES
from latsum.rouge.significance import Gain, paired_gains

_PAPER_PAIRS = [
    ("latent", "extract"),
    ("latent", "extract_marginal"),
    ("latent", "latent_control"),
    ("latent_tuned", "extract"),
    ("latent_tuned", "extract_marginal"),
]


class Comparison(NamedTuple):
    system: str
    other: str
    gains: list[Gain]  # one for each measure


def comparisons(run: Run, best: str | None) -> list[Comparison]:
    """One family of tests: the best against all, all against the lead, LATENT against EXTRACT.

    On a subset, `best` is the row that covers it, and nothing else is tested.
    """
    systems, lead = run.systems, run.baseline
    wanted = [(best, name) for name in systems if best]
    if run.ids is None:
        wanted += [(name, lead) for name in systems if lead]
        wanted += [pair for pair in _PAPER_PAIRS if systems.keys() >= set(pair)]
    pairs: list[tuple[str, str]] = []
    for a, b in wanted:
        # A pair that was tested twice would make the correction harsher for all.
        if a != b and {(a, b), (b, a)}.isdisjoint(pairs):
            pairs.append((a, b))
    if not pairs:
        return []
    gains = iter(paired_gains(np.hstack([systems[a].f - systems[b].f for a, b in pairs])))
    return [Comparison(*pair, [next(gains) for _ in MEASURES]) for pair in pairs]


def training_gain(run: Run) -> dict[str, Any] | None:
    """Over the shipped model, of the trained system that is best on validation."""
    validation = run.totals("validation")
    trained = [name for name in run.systems if name in run.models]
    if not trained or "shipped" not in run.systems:
        return None
    system = max(trained, key=lambda name: mean_f(validation[name]))
    differences = run.systems[system].f - run.systems["shipped"].f
    (gain,) = paired_gains(differences.mean(axis=1, keepdims=True))
    figures = {"gain": gain.mean, "low": gain.low, "high": gain.high, "p": gain.p}
    rounded = {key: round(value, 4) for key, value in figures.items()}
    return {"system": system, "split": run.split, **rounded, "verdict": gain.verdict}
