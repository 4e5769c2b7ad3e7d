"""The comparisons that the report tests."""

from typing import NamedTuple

import numpy as np

from latsum.pipeline.report.run import Run
from latsum.rouge.scores import MEASURES
from latsum.rouge.significance import Gain, paired_gains


class Comparison(NamedTuple):
    system: str
    other: str
    gains: list[Gain]  # one for each measure


def comparisons(run: Run) -> list[Comparison]:
    """Each system against the lead baseline, and LATENT against EXTRACT, as one family of tests."""
    systems, lead = run.systems, run.baseline
    pairs = [(name, lead) for name in systems if lead and name != lead]
    pairs += [(name, "extract") for name in ("latent", "latent_tuned") if name in systems]
    if not pairs:
        return []
    gains = iter(paired_gains(np.hstack([systems[a].f - systems[b].f for a, b in pairs])))
    return [Comparison(*pair, [next(gains) for _ in MEASURES]) for pair in pairs]
