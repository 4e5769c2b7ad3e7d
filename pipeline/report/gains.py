"""The comparisons that the report tests."""

from typing import Any, NamedTuple

import numpy as np

from latsum.measures.gains import gains_by_column
from latsum.pipeline.report.best import mean_f
from latsum.pipeline.report.measures import is_shown
from latsum.pipeline.report.run import Run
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
    gains: dict[str, Gain]  # for each measure that both have on some document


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
    differences = {
        (a, b, name): values - systems[b].columns.get(name, np.nan)
        for a, b in pairs
        for name, values in systems[a].columns.items()
        if is_shown(name)
    }
    gains = gains_by_column(
        {key: own for key, own in differences.items() if not np.isnan(own).all()}
    )
    return [
        Comparison(*pair, {key[2]: gain for key, gain in gains.items() if key[:2] == pair})
        for pair in pairs
    ]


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
