"""`report.html`: one file, with no script and nothing to fetch."""

from collections.abc import Mapping
from itertools import chain
from pathlib import Path
from typing import Any

from jinja2 import Environment, FileSystemLoader, StrictUndefined

from latsum.measures.gains import verdict
from latsum.pipeline.report import analysis, figures
from latsum.pipeline.report.best import best_notes
from latsum.pipeline.report.corpus import describe_corpus
from latsum.pipeline.report.documents import documents, rows_to_show
from latsum.pipeline.report.gains import comparisons
from latsum.pipeline.report.measures import columns_of, measure_notes
from latsum.pipeline.report.metrics import Metrics, rouges_of, tables_of, whole_split
from latsum.pipeline.report.run import Run
from latsum.pipeline.report.table_files import Papers, caption, f_and_spread
from latsum.rouge import significance

MOST_SENTENCES = 80


def render_page(
    run: Run,
    metrics: Metrics,
    best: Mapping[str, Any],
    published: Papers,
    limits: Mapping[str, int],
) -> str:
    templates = Environment(
        loader=FileSystemLoader(Path(__file__).parent / "templates"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    templates.filters |= {"show": lambda value, form: format(value, form), "f": f_and_spread}
    groups = rows_to_show(run, best["system"])
    rows = sorted(set(chain(*groups.values())))
    shown = dict(zip(rows, documents(run, rows, MOST_SENTENCES), strict=True))
    tables, whole = tables_of(metrics), whole_split(metrics)
    return templates.get_template("page.html").render(
        run=run,
        measures=rouges_of(metrics),
        columns_of=columns_of,
        measure_notes=measure_notes,
        verdict=verdict,
        metrics=metrics,
        tables=tables,
        published=published,
        caption=caption(metrics, published),
        tests={
            table.heading: comparisons(run.subsets[table.subset], table.subset)
            if table.subset
            else comparisons(run, best["system"])
            for table in tables
        },
        best_notes=list(best_notes(best)),
        test=significance,
        scores=list(figures.score_charts(whole, published)) if whole else [],
        budgets=list(figures.budget_charts(run)),
        plotted=next((own[0]["documents"] for own in analysis.by_budget(run).values() if own), 0),
        curves=list(figures.curve_charts(run)),
        analysis=[
            *figures.position_charts(run),
            figures.length_chart(run),
            figures.repetition_chart(run),
        ],
        groups={title: [shown[row] for row in own] for title, own in groups.items()},
        corpus=describe_corpus(run, limits),
    )
