"""Draw the README's picture from the published results: python -m benchmarks.headline"""

import json
from pathlib import Path

from latsum.pipeline.report.drawing import Chart, drawing
from latsum.pipeline.report.figures import draw_scores
from latsum.pipeline.report.published import PUBLISHED

RESULTS = Path(__file__).parents[1] / "docs/results"
SYSTEMS = ("expect", "latent", "extract_marginal", "extract", "refresh", "lead3")


def main() -> None:
    metrics = json.loads((RESULTS / "cnndm.json").read_bytes())
    chart = Chart("ROUGE on CNN/DailyMail")
    with drawing(chart, 2.2, columns=3, width=8.5) as panels:
        for number, axes in enumerate(panels):
            draw_scores(axes, {name: metrics[name] for name in SYSTEMS}, PUBLISHED, number)
    (RESULTS / "cnndm.svg").write_bytes(chart.svg)


if __name__ == "__main__":
    main()
