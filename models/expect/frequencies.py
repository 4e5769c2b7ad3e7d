"""How common each stem is in its language, as one of a few bands. That is all that the general
model needs to know of a language that it never learnt.

A band is a third of a Zipf unit: the logarithm of a stem's uses in a billion words.
"""

import math
import zipfile
from collections import Counter
from collections.abc import Mapping
from functools import cache

from latsum.models.shipped import FREQUENCIES

LOWEST_BAND, BANDS = 11, 13  # any rarer stem has no band


def band_of(zipf: float) -> int | None:
    band = round(3 * zipf) - LOWEST_BAND
    return None if band < 0 else min(band, BANDS - 1)


@cache
def listed_bands(language: str) -> Mapping[str, int]:
    """Empty for a language with no list. A list has a line of stems for each band."""
    with zipfile.ZipFile(FREQUENCIES) as lists:
        if (name := f"{language}.txt") not in lists.namelist():
            return {}
        lines = lists.read(name).decode().split("\n")
    return {stem: band for band, line in enumerate(lines) for stem in line.split()}


def counted_bands(counts: Counter[str]) -> Mapping[str, int]:
    """From one document's counts. Its subject is frequent too, but common words are short."""
    total = counts.total() + 200  # so that a short text does not make every word common
    zipfs = (
        (stem, min(math.log10((count - 0.9) / total) + 9, 8.6 - 0.6 * len(stem)))
        for stem, count in counts.items()
    )
    return {stem: band for stem, zipf in zipfs if (band := band_of(zipf)) is not None}
