"""Averages over only those documents that an outside system covers."""

from typing import Any

import numpy as np

from latsum.pipeline.report.run import Row
from latsum.rouge.scores import STATISTICS, Scores, five_decimals


def totals_on_subset(row: Row, seed: int, whole: dict[str, Any]) -> dict[str, Any]:
    """What `score` would give on the row's documents alone, where `whole` is what it gave."""
    from latsum.rouge.bootstrap import bootstrap

    names = [f"{measure}_{statistic}" for measure in row.rouges for statistic in STATISTICS]
    table = row.read(seed, "summary", *names)
    stored = np.stack([table[name].to_numpy() for name in names], axis=1)
    per_document = five_decimals(stored / 100).reshape(len(table), -1, len(STATISTICS))
    tokens = [len(summary.split()) for summary in table["summary"].to_pylist()]
    is_limited = "recall_low" in whole["rouge1"]
    return {
        **Scores(per_document, *bootstrap(per_document), whole["signature"], is_limited).report(),
        "summary_tokens": sum(tokens) / len(tokens),
        "documents": len(table),
    }
