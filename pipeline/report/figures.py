"""The report's figures."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from itertools import cycle
from typing import Any

import numpy as np
import pyarrow.compute as pc
from matplotlib import colormaps
from matplotlib.axes import Axes
from matplotlib.ticker import MaxNLocator

from latsum.pipeline.base.tables import open_table
from latsum.pipeline.report import analysis
from latsum.pipeline.report.drawing import ACCENT, INK, SECOND, Chart, drawing, short
from latsum.pipeline.report.metrics import Metrics
from latsum.pipeline.report.run import Run
from latsum.pipeline.systems import Published
from latsum.rouge.scores import MEASURE_NAMES, MEASURES

_ROW_HEIGHT, _LEGEND_ROW_HEIGHT = 0.23, 0.19
# A model's panels. Each draws those of its columns that the curve has.
_CURVES = {
    "loss": ("loss", "validation_loss"),
    "reward": ("reward", "validation_reward"),
    "mean F1": ("validation_score",),
}


def score_charts(metrics: Metrics, published: Mapping[str, Published]) -> Iterator[Chart]:
    # The oracle lies so far out that the others' intervals would shrink to nothing.
    rows = {name: row for name, row in metrics.items() if name != "oracle"} or metrics
    for number, name in enumerate(MEASURE_NAMES):
        chart = Chart(f"{name} F1 of each system, with its 95% interval")
        with drawing(chart, 0.8 + _ROW_HEIGHT * len(rows)) as (axes,):
            draw_scores(axes, rows, published, number)
        yield chart


def draw_scores(axes: Axes, rows: Metrics, published: Mapping[str, Published], number: int) -> None:
    for place, (name, row) in enumerate(rows.items()):
        scores = row[MEASURES[number]]
        axes.plot([scores["low"], scores["high"]], [place, place], color=ACCENT)
        axes.plot(scores["f"], place, "o", color=ACCENT, markersize=3)
        if name in published and not published[name].is_anonymized:
            axes.plot(published[name].f[number], place, "D", color=SECOND, fillstyle="none")
    axes.set_yticks(range(len(rows)), map(short, rows))
    axes.set(ylim=(len(rows) - 0.5, -0.5), title=f"{MEASURE_NAMES[number]} F1")


def curve_charts(run: Run) -> Iterator[Chart]:
    for name, seeds in run.models.items():
        curves = [open_table(at / "curve.parquet").read().to_pydict() for at in seeds.values()]
        panels = {title: columns for title, columns in _CURVES.items() if columns[0] in curves[0]}
        if "validation_rouge1" not in curves[0]:  # the score is then only minus the loss
            del panels["mean F1"]
        chart = Chart(f"{name} during training: {' and '.join(panels)}")
        with drawing(chart, 3.2, rows=len(panels)) as every_axes:
            for axes, (title, columns) in zip(every_axes, panels.items(), strict=True):
                axes.set_ylabel(title)
                for curve in curves:
                    for column in (column for column in columns if column in curve):
                        _draw_curve(axes, curve, column)
            every_axes[0].set_title(name)
            every_axes[-1].set_xlabel("epoch")
        yield chart


def _draw_curve(axes: Axes, curve: Mapping[str, Any], column: str) -> None:
    epochs, values = np.array(curve["epoch"]), np.array(curve[column], float)
    known, kept = ~np.isnan(values), np.array(curve["kept"])
    if column.startswith("validation"):
        axes.plot(epochs[known], values[known], "o-", color=SECOND)
        axes.plot(epochs[kept], values[kept], "o", color=INK, fillstyle="none", markersize=9)
    else:
        axes.plot(epochs, values, ".-" if len(epochs) < 5 else "-", color=ACCENT)
    axes.margins(y=0.12)  # room for the ring
    axes.ticklabel_format(useOffset=False)


def position_charts(run: Run) -> Iterator[Chart]:
    lengths = pc.list_value_length(run.column("tokenize", "sentences")).to_pylist()
    every = {name: system.picks for name, system in run.systems.items()}
    every.setdefault("oracle", run.column("oracle", "picks").to_pylist())
    every.pop("latent_compress", None)  # they are LATENT's
    picks = {name: each for name, each in every.items() if any(each)}
    if not picks:
        return
    deepest = min(analysis.DEEPEST_SENTENCE, max(lengths))
    yield _lines(
        Chart("How often each of the first sentences is picked"),
        {
            name: (range(deepest), analysis.picks_by_number(each)[:deepest])
            for name, each in picks.items()
        },
        run,
        xlabel="sentence, from 0",
        ylabel="% of documents that pick it",
    )
    yield _lines(
        Chart("The share of picks in each tenth of a document"),
        {
            name: (range(5, 100, 10), analysis.picks_by_tenth(each, lengths))
            for name, each in picks.items()
        },
        run,
        xlabel="% of the way through the document",
        ylabel="% of picks",
    )


def length_chart(run: Run) -> Chart:
    lines = {
        name: analysis.score_by_length(system.summaries, system.f_by_seed[0].mean(axis=1))
        for name, system in run.systems.items()
    }
    chart = Chart("ROUGE against the summary's length, in fifths of each system's summaries")
    return _lines(chart, lines, run, xlabel="tokens", ylabel="mean F1 of ROUGE-1, 2 and L")


def repetition_chart(run: Run) -> Chart:
    texts = {name: system.summaries for name, system in run.systems.items()}
    texts["references"] = [group[0] for group in run.column("tokenize", "references").to_pylist()]
    shares = [analysis.repetition(summaries, run.language) for summaries in texts.values()]
    chart = Chart("The share of a summary's word trigrams that repeat an earlier one")
    with drawing(chart, 0.8 + _ROW_HEIGHT * len(texts)) as (axes,):
        bars = axes.barh(range(len(texts)), shares, color=[ACCENT] * len(run.systems) + [INK])
        axes.bar_label(bars, fmt="%.1f", padding=2, fontsize=8)
        axes.set_yticks(range(len(texts)), map(short, texts))
        axes.set(xlabel="% repeated trigrams", xlim=(0, 1.2 * max(*shares, 1)))
        axes.invert_yaxis()
        axes.grid(visible=False, axis="y")
    return chart


def budget_charts(run: Run) -> Iterator[Chart]:
    # As with the intervals, the oracle would flatten the rest.
    systems = {name: own for name, own in analysis.by_budget(run).items() if name != "oracle"}
    if not any(len(points) > 1 for points in systems.values()):
        return
    for measure, title in zip(MEASURES, MEASURE_NAMES, strict=True):
        chart = Chart(f"{title} F1 of each extractor at several budgets of words")
        labels = {"xlabel": "mean words in a summary", "title": f"{title} F1"}
        with _legend_below(chart, len(systems), **labels) as axes:
            for name, points in systems.items():
                x, y = ([point[key] for point in points] for key in ("words", f"{measure}_f"))
                look = _looks(run)[name]
                ring: dict[str, Any] = {**look, "fillstyle": "none", "markersize": 9, "ls": "none"}
                (own,) = axes.plot(x[:1], y[:1], **ring)
                (line,) = axes.plot(x[1:], y[1:], alpha=0.8, **look)
                (line if x[1:] else own).set_label(short(name))
        yield chart


def _lines(chart: Chart, lines: Mapping[str, tuple[Any, Any]], run: Run, **labels: str) -> Chart:
    with _legend_below(chart, len(lines), **labels) as axes:
        for name, (x, y) in lines.items():
            axes.plot(x, y, label=short(name), alpha=0.8, **_looks(run)[name])
    return chart


def _looks(run: Run) -> dict[str, dict[str, Any]]:
    """A system has the same look in every chart."""
    colours = (colormaps["tab10"](number) for number in cycle(range(10)))
    looks: dict[str, dict[str, Any]] = {
        name: {"color": next(colours), "marker": "os^"[number // 10 % 3], "markersize": 3}
        for number, name in enumerate(name for name in run.systems if name != "oracle")
    }
    return looks | {"oracle": {"color": INK, "linestyle": "--", "linewidth": 2, "zorder": 3}}


@contextmanager
def _legend_below(chart: Chart, entries: int, **labels: str) -> Iterator[Axes]:
    with drawing(chart, 2.9 + _LEGEND_ROW_HEIGHT * -(-entries // 2)) as (axes,):
        yield axes
        axes.set(**labels)
        axes.xaxis.set_major_locator(MaxNLocator("auto", integer=True, steps=[1, 2, 5, 10]))
        if entries:
            axes.figure.legend(loc="outside lower center", ncols=2)
