"""Reward matrices, against scoring each sentence and highlight as a pair of its own, in batches."""

from collections.abc import Callable
from functools import partial
from itertools import product
from typing import Any

from benchmarks.harness import OURS, Contender, Job, require
from benchmarks.inputs import Articles, some_articles

PAIRS_IN_A_BATCH = 64  # as in the compressor's training


def _compressor(preset: str, articles: Articles) -> Any:
    """Untrained, which costs the same."""
    import torch

    from benchmarks.sizes import preset_values, preset_vocabulary
    from latsum.models.nn.devices import prepare_device
    from latsum.models.paper.compress import Compressor
    from latsum.models.paper.settings import CompressorSettings

    prepare_device("cpu", threads=1)
    torch.manual_seed(1)
    torch.set_grad_enabled(False)
    settings = CompressorSettings(**preset_values(preset, "compressor", of=CompressorSettings))
    return Compressor(preset_vocabulary(articles, preset), settings).eval()


def ours(preset: str, articles: Articles) -> Callable[[], list[float]]:
    from latsum.models.paper.reward import score_matrices

    model = _compressor(preset, articles)
    return lambda: [score for matrix in score_matrices(model, articles) for score in matrix.flat]


def each_pair(preset: str, articles: Articles) -> Callable[[], list[float]]:
    import numpy as np

    from latsum.models.paper.compress import Pairs

    model = _compressor(preset, articles)

    def run() -> list[float]:
        sentences, highlights = zip(*(pair for a in articles for pair in product(*a)), strict=True)
        pairs, scores = Pairs(model.sources(sentences), model.targets(highlights)), []
        for start in range(0, len(sentences), PAIRS_IN_A_BATCH):
            sources, targets = pairs.batch(np.arange(start, len(sentences))[:PAIRS_IN_A_BATCH])
            nats = model.log_likelihoods(model.encode(sources), targets) / targets.lengths
            scores += nats.exp().tolist()
        return scores

    return run


def compare(peer: str, articles: Articles, ours: list[float], theirs: list[float]) -> str:
    gap = max(abs(a / b - 1) for a, b in zip(ours, theirs, strict=True))
    require(gap < 1e-4, f"a score is off by a share of {gap}")
    return f"all {len(ours):,} scores are equal to 1 in {1 / max(gap, 1e-7):,.0f}"


def job(preset: str, documents: int) -> Job:
    contenders = {OURS: ours, "each pair, batched": each_pair}
    return Job(
        f"Reward matrices, with the compressor of the preset `{preset}`",
        partial(some_articles, documents),
        {name: Contender(partial(prepare, preset)) for name, prepare in contenders.items()},
        compare,
    )


CPU_SIZE, PAPER_SIZE = job("cpu", 100), job("paper", 16)
