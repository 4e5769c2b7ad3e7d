"""The table of results as Markdown, CSV and LaTeX. A row's name holds only word characters."""

import csv
import io
from collections.abc import Mapping
from typing import Any

from latsum.pipeline.report.measures import columns_of, measure_notes
from latsum.pipeline.report.metrics import Metrics, Table, rouges_of, sample_notes, tables_of
from latsum.pipeline.systems import Published
from latsum.rouge.scores import MEASURES

Papers = Mapping[str, Published]

_STATISTICS = ("f", "low", "high", "seed_deviation", "precision", "recall")
_OF_MEASURES = ("mean", "low", "high", "seed_deviation", "documents", "signature")
_COLUMNS = ("summary_tokens", "split", "documents", "seeds", "signature", "format_version")
_LATEX = str.maketrans(
    {sign: f"\\{sign}" for sign in "_%&#${}"}
    | {"±": r"$\pm$", "|": r"\textbar{}\allowbreak{}", "*": "$^*$", "<": "$<$", ">": "$>$"}
    | {"\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}"}
)


def f_and_spread(measure: Mapping[str, float]) -> str:
    spread = f" ± {measure['seed_deviation']:.2f}" if "seed_deviation" in measure else ""
    return f"{measure['f']:.2f}{spread}"


def caption(metrics: Metrics, published: Papers, table: Table | None = None) -> list[str]:
    """Of the first table, unless another is given."""
    first, signature, *warnings = sample_notes(metrics, table)
    published = {} if table and table.subset else published
    notes = [first, "Tokens is a summary's mean length, punctuation included."]
    if any(row["seeds"] > 1 for row in metrics.values()):
        notes.append("With several seeds, each figure is their mean, and ± is their deviation.")
    if published:
        notes.append("Published systems trained on the whole corpus.")
    if any(scores.is_anonymized for scores in published.values()):
        notes.append("A * marks a score on the anonymized corpus, which compares with no other.")
    return [*notes, *warnings, f"Signature: {signature}"]


def as_markdown(metrics: Metrics, published: Papers) -> str:
    text = ""
    for table in tables_of(metrics):
        for headings, *rows in _grids(table, published).values():
            rule = ["---", *["---:"] * (len(headings) - 1)]
            named = [[f"`{name}`", *cells] for name, *cells in rows]
            if table.subset:
                text += f"{table.heading.replace(table.subset, f'`{table.subset}`')}:\n\n"
            text += "".join(f"| {' | '.join(row)} |\n" for row in [headings, rule, *named]) + "\n"
        text += "\n".join(caption(metrics, published, table)) + "\n\n"
    return text.removesuffix("\n")


def as_latex(metrics: Metrics, published: Papers) -> str:
    def environment(cells: list[list[str]], words: str, label: str) -> list[str]:
        headings, *rows = (
            " & ".join(cell.translate(_LATEX) for cell in row) + r" \\" for row in cells
        )
        columns = "l" + "r" * (len(cells[0]) - 1)
        return [
            r"\begin{table*}",
            r"\centering\footnotesize\setlength{\tabcolsep}{4pt}",
            rf"\begin{{tabular}}{{{columns}}}",
            *(r"\toprule", headings, r"\midrule", *rows, r"\bottomrule"),
            r"\end{tabular}",
            rf"\caption{{{words.translate(_LATEX)}}}\label{{tab:{label}}}",
            r"\end{table*}",
        ]

    lines = [r"% Needs \usepackage{booktabs}"]
    for number, table in enumerate(tables_of(metrics)):
        own = caption(metrics, published, table)
        words = {"rouge": " ".join(own), "rouge-precision": "ROUGE precision and recall."}
        words["measures"] = " ".join(measure_notes(table.rows))
        for label, cells in _grids(table, published).items():
            heading = f"{table.heading}. " * bool(table.subset)
            lines += environment(cells, heading + words[label], label + f"-{number}" * bool(number))
    return "\n".join(lines).replace("–", "--") + "\n"


def as_csv(metrics: Metrics, published: Papers) -> str:
    of_recall = [key for key in next(iter(metrics.values()))["rouge1"] if "recall_" in key]
    statistics = [*_STATISTICS, *of_recall]
    rows = []
    for table in tables_of(metrics):
        for name, row in table.rows.items():
            cells: dict[str, Any] = {"system": name}
            if any("same_documents" in each for each in metrics.values()):
                cells["subset"] = table.subset
            cells |= {
                f"{m}_{key}": row[m].get(key) for m in rouges_of(metrics) for key in statistics
            }
            cells |= {key: row[key] for key in _COLUMNS}
            for column, own in row.get("measures", {}).items():
                cells |= {
                    f"{column}_{key}".removesuffix("_mean"): own.get(key) for key in _OF_MEASURES
                }
            if published:
                paper = None if table.subset else published.get(name)
                cells |= {f"published_{m}_f": paper and paper.f[i] for i, m in enumerate(MEASURES)}
                cells["published_is_anonymized"] = paper and paper.is_anonymized
            rows.append(cells)
    text = io.StringIO()
    writer = csv.DictWriter(
        text, list({key: None for row in rows for key in row}), lineterminator="\n"
    )
    writer.writeheader()
    writer.writerows(rows)
    return text.getvalue()


def _grids(table: Table, published: Papers) -> dict[str, list[list[str]]]:
    """By their labels in LaTeX."""
    return {
        "rouge": _f_table(table.rows, {} if table.subset else published),
        "rouge-precision": _precision_table(table.rows),
        **({"measures": _measures_table(table.rows)} if columns_of(table.rows) else {}),
    }


def _f_table(metrics: Metrics, published: Papers) -> list[list[str]]:
    rows = [["System", *rouges_of(metrics).values(), "Tokens", "Published"]]
    for name, row in metrics.items():
        scores = (
            f"{f_and_spread(each)} ({each['low']:.2f}–{each['high']:.2f})"
            for each in (row[measure] for measure in rouges_of(metrics))
        )
        rows.append([name, *scores, f"{row['summary_tokens']:.1f}", str(published.get(name, ""))])
    return rows if published else [row[:-1] for row in rows]


def _measures_table(metrics: Metrics) -> list[list[str]]:
    columns = columns_of(metrics)
    rows = (
        [name, *(f"{c.figure(row)} ({c.interval(row)})".removesuffix(" ()") for c in columns)]
        for name, row in metrics.items()
    )
    return [["System", *(column.heading for column in columns)], *rows]


def _precision_table(metrics: Metrics) -> list[list[str]]:
    sides = ("precision", "recall")
    headings = [
        f"{name} {side[0].upper()}" for name in rouges_of(metrics).values() for side in sides
    ]
    rows = (
        [name, *(f"{row[measure][side]:.2f}" for measure in rouges_of(metrics) for side in sides)]
        for name, row in metrics.items()
    )
    return [["System", *headings], *rows]
