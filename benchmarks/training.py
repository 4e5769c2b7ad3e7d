"""An epoch of EXTRACT at the paper's size, against the same model on packed sequences."""

import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from benchmarks.harness import OURS, Contender, Job, require
from benchmarks.inputs import Articles, some_articles
from benchmarks.labelling import ours as our_labels

DOCUMENTS = 192


def epoch(articles: Articles, *, packed: bool) -> Callable[[], Any]:
    import numpy as np
    import torch

    from benchmarks.packed import use_packed_sequences
    from benchmarks.sizes import preset_values, preset_vocabulary
    from latsum.models.extractive.ranker import LabelLikelihood
    from latsum.models.nn.batches import Documents, Ragged
    from latsum.models.nn.devices import prepare_device
    from latsum.models.nn.training import train
    from latsum.models.paper.extract import Extractor
    from latsum.models.paper.settings import ExtractorSettings
    from latsum.models.settings import Schedule

    prepare_device("cpu", threads=1)
    torch.manual_seed(1)
    settings = preset_values("paper", "extractor", of=ExtractorSettings) | {"feedback": "marginal"}
    model = Extractor(preset_vocabulary(articles, "paper"), ExtractorSettings(**settings))
    if packed:
        use_packed_sequences(model)
    documents = Documents(model.vocabulary, model.settings.max_words, (a for a, _ in articles))
    labels = Ragged("b")
    for length, picks in zip(documents.lengths, our_labels(articles)(), strict=True):
        labels.append([sentence in picks for sentence in range(length)])
    objective = LabelLikelihood(model, documents, labels, lambda: {"validation_score": 0})

    # The two draw their dropout in different orders, so they are compared without it.
    model.eval()
    loss, _ = objective.loss(objective.batch(np.arange(4)))
    loss.backward()
    words, sentences = sum(len(" ".join(a).split()) for a, _ in articles), documents.lengths.sum()
    facts = {
        "loss": loss.item(),
        "gradient": model.sentence_encoder.embedding.table.weight.grad[:200].numpy().copy(),
        "least seconds": _operations(words, sentences, model.settings) / _matrix_rate(),
    }
    schedule = preset_values("paper", "extractor", of=Schedule) | {"epochs": 1, "threads": 1}

    def run() -> Any:
        started = time.process_time()
        with TemporaryDirectory() as folder:
            train(objective, Schedule(**schedule), 1, Path(folder, "checkpoint"), float("inf"))
        return facts | {"seconds": time.process_time() - started}

    return run


def _operations(words: int, sentences: int, settings: Any) -> float:
    """The LSTMs' multiplications and additions, without padding. Going back takes twice as many."""
    hidden = settings.hidden_size
    inputs = 2 * words * (settings.embedding_size + hidden) + sentences * (2 * 3 + 4) * hidden
    return float(3 * 2 * 4 * hidden * inputs)


def _matrix_rate() -> float:
    import torch

    matrix, seconds = torch.rand(2048, 2048), []
    for _ in range(5):
        started = time.process_time()
        matrix @ matrix
        seconds.append(time.process_time() - started)
    return 2 * 2048**3 / sorted(seconds)[2]


def compare(peer: str, articles: Articles, ours: Any, theirs: Any) -> str:
    gap = abs(ours["gradient"] - theirs["gradient"]).max() / abs(theirs["gradient"]).max()
    require(gap < 1e-3 and abs(ours["loss"] / theirs["loss"] - 1) < 1e-5, f"gradients by {gap}")
    share = ours["least seconds"] / ours["seconds"]
    return f"loss and gradient are equal; we run at {share:.0%} of the matrix-multiply rate"


JOB = Job(
    "An epoch of EXTRACT at the paper's size",
    partial(some_articles, DOCUMENTS),
    {
        OURS: Contender(partial(epoch, packed=False)),
        "pack_padded_sequence": Contender(partial(epoch, packed=True)),
    },
    compare,
    rounds=1,
)
