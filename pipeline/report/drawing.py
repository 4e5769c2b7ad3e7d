"""Small charts as SVG. Each fits a phone, and the same data gives the same bytes."""

import base64
import io
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass

from matplotlib import style
from matplotlib.axes import Axes
from matplotlib.figure import Figure

WIDTH = 3.7  # inches
INK, ACCENT, SECOND = "#1c2430", "#1f5fa8", "#c2571a"
_STYLE = {
    "font.size": 9,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.grid": True,
    "axes.axisbelow": True,
    "axes.titlesize": 10,
    "grid.color": "#e6e9ee",
    "lines.linewidth": 1.4,
    "lines.markersize": 4,
    "legend.frameon": False,
    "legend.fontsize": 8,
    "text.parse_math": False,
    "svg.fonttype": "none",  # the browser has fonts for every script
    "svg.hashsalt": "latsum",
}


@dataclass
class Chart:
    description: str
    svg: bytes = b""

    @property
    def url(self) -> str:
        return f"data:image/svg+xml;base64,{base64.b64encode(self.svg).decode()}"


@contextmanager
def drawing(
    chart: Chart, height: float, *, rows: int = 1, columns: int = 1, width: float = WIDTH
) -> Iterator[list[Axes]]:
    """Panels above each other share their x, and those side by side their y."""
    with style.context(["default", _STYLE]), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing from")
        figure = Figure((width, height), layout="constrained")
        panels = figure.subplots(rows, columns, sharex="col", sharey="row", squeeze=False)
        yield list(panels.flat)
        file = io.BytesIO()
        figure.savefig(file, format="svg", metadata=dict.fromkeys(("Date", "Creator")))
    chart.svg = file.getvalue()


def short(name: str) -> str:
    """A file's name may be longer than a chart is wide."""
    return name if len(name) <= 22 else f"{name[:13]}…{name[-8:]}"
