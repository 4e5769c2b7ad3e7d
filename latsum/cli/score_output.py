"""What `latsum score` writes: the table of averages, and each document's scores."""

from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any

from latsum.cli.table_output import write_rows
from latsum.rouge.scores import MEASURE_NAMES, MEASURES, Floats

if TYPE_CHECKING:
    import pyarrow as pa


def format_report(report: Mapping[str, Any], *, documents: int) -> str:
    lines = [f"{'':7}{'F1':>9}{'95% interval':>20}{'precision':>11}{'recall':>9}"]
    for measure, label in zip(MEASURES, MEASURE_NAMES, strict=True):
        row = report[measure]
        interval = f"{row['low']:.3f} to {row['high']:.3f}"
        lines.append(
            f"{label}{row['f']:9.3f}{interval:>20}{row['precision']:11.3f}{row['recall']:9.3f}"
        )
    return "\n".join([*lines, "", f"Documents: {documents:,}", f"Signature: {report['signature']}"])


def write_per_document(path: Path, ids: list[str], scores: Mapping[str, Floats]) -> None:
    def schema() -> "pa.Schema":
        import pyarrow as pa

        return pa.schema({"id": pa.string()} | dict.fromkeys(scores, pa.float64()))

    columns = {"id": ids} | {name: values.tolist() for name, values in scores.items()}
    rows = (dict(zip(columns, row, strict=True)) for row in zip(*columns.values(), strict=True))
    write_rows(path, rows, schema)
