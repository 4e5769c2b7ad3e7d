"""The columns of `score.metrics`, as a row of `metrics.json` holds them and as tables show them."""

from collections.abc import Iterator, Mapping
from statistics import fmean, stdev
from typing import Any, NamedTuple

import numpy as np

from latsum.measures.catalogue import CATALOGUE, HEADINGS
from latsum.measures.gains import decimals
from latsum.measures.measure import mean_with_interval
from latsum.pipeline.report.run import Row

Rows = Mapping[str, Mapping[str, Any]]


class Column(NamedTuple):
    name: str
    places: int  # after the point

    @property
    def heading(self) -> str:
        return HEADINGS.get(self.name, self.name)

    def figure(self, row: Mapping[str, Any], key: str = "mean") -> str:
        """Empty for a row that has none of the sampled documents."""
        value = row.get("measures", {}).get(self.name, {}).get(key)
        return "" if value is None else f"{value:z.{self.places}f}"

    def interval(self, row: Mapping[str, Any]) -> str:
        low, high = (self.figure(row, key) for key in ("low", "high"))
        return f"{low}{' to ' if low.startswith('-') else '–'}{high}" if low else ""


def is_shown(column: str) -> bool:
    """Tables leave out such columns as BERTScore's precision."""
    return column in HEADINGS or not column.startswith(tuple(CATALOGUE))


def means_of(row: Row) -> dict[str, Any]:
    found = {}
    for name, (by_seed, signature) in row.measures.items():
        if documents := int((~np.isnan(by_seed[0])).sum()):
            places = decimals(name, np.nanmean(by_seed, axis=1)) + 2
            seeds = [mean_with_interval(values, places) for values in by_seed]
            means = {key: fmean(seed[key] for seed in seeds) for key in seeds[0]}
            if len(seeds) > 1:
                means["seed_deviation"] = stdev(seed["mean"] for seed in seeds)
            rounded = {key: round(value, places) for key, value in means.items()}
            found[name] = {**rounded, "documents": documents, "signature": signature}
    return {"measures": found} if found else {}


def columns_of(rows: Rows) -> list[Column]:
    return [
        Column(name, decimals(name, np.array([each["mean"] for each in own])))
        for name, own in _by_column(rows).items()
        if is_shown(name)
    ]


def measure_notes(rows: Rows) -> Iterator[str]:
    """A note for each measure, which names its model."""
    headings: dict[tuple[int, str], list[str]] = {}
    for column in columns_of(rows):
        own = _by_column(rows)[column.name][0]
        headings.setdefault((own["documents"], own["signature"]), []).append(column.heading)
    for (documents, signature), names in headings.items():
        yield f"{' and '.join(names)}: the plain mean on {documents:,} documents, by {signature}."


def _by_column(rows: Rows) -> dict[str, list[Mapping[str, Any]]]:
    columns: dict[str, list[Mapping[str, Any]]] = {}
    for row in rows.values():
        for name, own in row.get("measures", {}).items():
            columns.setdefault(name, []).append(own)
    return columns
