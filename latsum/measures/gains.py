"""Gains in measures of any scale and direction, some of which only some documents have."""

import re
from collections import defaultdict
from collections.abc import Hashable, Mapping
from typing import TypeVar

import numpy as np

from latsum.measures.catalogue import CATALOGUE, LOWER_IS_BETTER
from latsum.rouge.scores import Floats
from latsum.rouge.significance import Gain, holm, paired_gains

Key = TypeVar("Key", bound=Hashable)

_KNOWN = re.compile("|".join(["rouge", *CATALOGUE]), re.IGNORECASE)


def gains_by_column(differences: Mapping[Key, Floats]) -> dict[Key, Gain]:
    """Each is tested on its values that are not NaN. Holm's correction is over them all."""
    together = defaultdict(list)  # columns on the same documents share their random draws
    for key, values in differences.items():
        together[np.isnan(values).tobytes()].append(key)
    gains: dict[Key, Gain] = {}
    for keys in together.values():
        columns = np.stack([differences[key] for key in keys], axis=1)
        gains |= zip(keys, paired_gains(columns[~np.isnan(columns[:, 0])]), strict=True)
    corrected = holm(np.array([gains[key].p for key in differences])).tolist()
    return {
        key: gains[key]._replace(corrected_p=p)
        for key, p in zip(differences, corrected, strict=True)
    }


def verdict(name: str, gain: Gain) -> str:
    """Only a known measure has a better side."""
    if gain.verdict == "not significant":
        return gain.verdict
    if not _KNOWN.match(name):
        return "higher" if gain.mean > 0 else "lower"
    is_cost = name.lower().startswith(tuple(LOWER_IS_BETTER))
    return "better" if (gain.mean < 0) == is_cost else "worse"


def decimals(name: str, means: Floats) -> int:
    """Two for scores out of 100, and more for smaller ones."""
    largest = abs(means).max()
    if name in LOWER_IS_BETTER or not 0 < largest <= 1:  # a repetition below 1 is still out of 100
        return 2
    return max(4, 2 - int(np.log10(largest)))
