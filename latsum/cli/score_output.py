"""What `latsum score` writes: the table of averages, and each document's scores."""

import csv
import json
import os
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

from latsum.errors import LatsumError

_MEASURES = {"rouge1": "ROUGE-1", "rouge2": "ROUGE-2", "rougeL": "ROUGE-L"}
_FORMULA_STARTS = ("=", "+", "-", "@")

_Columns = dict[str, list[Any]]


def format_report(report: Mapping[str, Any], *, documents: int) -> str:
    lines = [f"{'':7}{'F1':>9}{'95% interval':>20}{'precision':>11}{'recall':>9}"]
    for key, label in _MEASURES.items():
        row = report[key]
        interval = f"{row['low']:.3f} to {row['high']:.3f}"
        lines.append(
            f"{label}{row['f']:9.3f}{interval:>20}{row['precision']:11.3f}{row['recall']:9.3f}"
        )
    return "\n".join([*lines, "", f"Documents: {documents:,}", f"Signature: {report['signature']}"])


def check_destination(path: Path, *, inputs: Iterable[Path]) -> None:
    """Refuse a --per-document file now, and not after minutes of scoring."""
    if path.suffix.lower() not in _WRITERS:
        problem = f"its name must end in one of {', '.join(_WRITERS)}"
    elif not path.parent.is_dir():
        problem = f"the folder {path.parent} does not exist"
    elif path.exists() and any(path.samefile(file) for file in inputs):
        problem = "it is an input of this command; choose another name"
    elif not os.access(path if path.exists() else path.parent, os.W_OK):
        problem = "you lack permission to write there"
    else:
        return
    raise LatsumError(f"Cannot write --per-document {path}: {problem}.")


def write_per_document(path: Path, ids: list[str], scores: Mapping[str, Any]) -> None:
    columns = {"id": ids} | {name: values.tolist() for name, values in scores.items()}
    _WRITERS[path.suffix.lower()](path, columns)


def _write_parquet(path: Path, columns: _Columns) -> None:
    import pyarrow as pa
    import pyarrow.parquet as pq

    with path.open("wb") as file:
        pq.write_table(pa.table(columns), file)


def _write_csv(path: Path, columns: _Columns) -> None:
    # The apostrophe keeps a spreadsheet from running an id as a formula.
    ids = [f"'{id}" if id.startswith(_FORMULA_STARTS) else id for id in columns["id"]]
    with path.open("w", encoding="utf-8", newline="") as file:
        writer = csv.writer(file)
        writer.writerow(columns)
        writer.writerows(zip(*(columns | {"id": ids}).values(), strict=True))


def _write_json_lines(path: Path, columns: _Columns) -> None:
    with path.open("w", encoding="utf-8", newline="\n") as file:
        for row in zip(*columns.values(), strict=True):
            file.write(json.dumps(dict(zip(columns, row, strict=True))) + "\n")


_WRITERS = {".parquet": _write_parquet, ".csv": _write_csv, ".jsonl": _write_json_lines}
