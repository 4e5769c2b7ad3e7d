"""The gain in each column, as a report and as a table."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from latsum.cli.comparing.pairing import Paired
from latsum.measures.gains import decimals, gains_by_column, verdict
from latsum.rouge.scores import ALL_NAMES


def gains_of(paired: Paired) -> dict[str, dict[str, Any]]:
    """Each column is tested on the documents for which both systems have it."""
    differences = {name: a - paired.b[name] for name, a in paired.a.items()}
    report = {}
    for name, gain in gains_by_column(differences).items():
        rows = ~np.isnan(differences[name])
        a, b = paired.a[name][rows].mean(), paired.b[name][rows].mean()
        figures = {"a": a, "b": b, "gain": gain.mean, "low": gain.low, "high": gain.high}
        places = decimals(name, np.array([a, b])) + 2
        report[name] = {
            **{key: round(float(value), places) for key, value in figures.items()},
            "p": round(gain.p, 4),
            "corrected_p": round(gain.corrected_p, 4),
            "verdict": verdict(name, gain),
            "documents": int(rows.sum()),
        }
    return report


def format_gains(report: Mapping[str, Mapping[str, Any]], *, by_rouge_names: bool) -> str:
    documents = max(row["documents"] for row in report.values())
    table = [["", "A", "B", "gain", "95% interval", "p", "verdict on A"]]
    for name, row in report.items():
        places = decimals(name, np.array([row["a"], row["b"]]))
        a, b = (f"{row[key]:z.{places}f}" for key in ("a", "b"))
        gain, low, high = (f"{row[key]:+z.{places}f}" for key in ("gain", "low", "high"))
        fewer = f", on {row['documents']:,} documents" if row["documents"] < documents else ""
        label = ALL_NAMES.get(name, name) if by_rouge_names else " ".join(name.split())
        p = f"{row['corrected_p']:.4f}"
        table.append([label, a, b, gain, f"{low} to {high}", p, row["verdict"] + fewer])
    longest = [max(map(len, column)) for column in zip(*table, strict=True)]
    widths = [max(least, n + 2) for least, n in zip((8, 8, 8, 19, 8), longest[1:-1], strict=True)]
    lines = [
        f"{label:{longest[0]}}{''.join(map(str.rjust, cells, widths))}  {outcome}"
        for label, *cells, outcome in table
    ]
    method = "p is from a paired permutation test"
    method += f", corrected for the {len(report)} measures." if len(report) > 1 else "."
    return "\n".join([*lines, "", f"Documents: {documents:,}. {method}"])
