"""Peak memory of the paper-size models over a corpus as large as CNN/DailyMail.

Usage: python benchmarks/memory.py PROJECT, after its `tokenize` and `vocabulary` stages.
"""

import resource
import sys
from itertools import chain, islice, repeat
from pathlib import Path

import numpy as np
import torch

from latsum.models.batches import Documents
from latsum.models.compressor import Compressor
from latsum.models.compressor_settings import CompressorSettings
from latsum.models.devices import prepare_device
from latsum.models.extractor import Extractor
from latsum.models.extractor_settings import ExtractorSettings
from latsum.pipeline.tables import stream_column
from latsum.text.vocabulary import Vocabulary

TRAINING_DOCUMENTS = 287_113
VOCABULARY_SIZE = 100_000


def report(step: str) -> None:
    kibibytes = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    print(f"{kibibytes * 1024 / 1e9:.1f} GB at most, after {step}", flush=True)


def main(project: Path) -> None:
    device = prepare_device("cpu", threads=1)
    words = list(stream_column(project / "data/vocabulary/seed-1/vocabulary.parquet", "word"))
    vocabulary = Vocabulary([*words, *map("FILLER{}".format, range(len(words), VOCABULARY_SIZE))])
    sizes = {"embedding_size": 300, "hidden_size": 300, "dropout": 0.3}

    lengths = {"max_source_words": 100, "max_target_words": 50}
    settings = CompressorSettings(output_words=30_000, copying=False, **sizes, **lengths)
    Compressor(vocabulary, settings).eval().score_matrix(["the " * 100] * 100, ["the " * 50] * 3)
    report("the rewards of a document at the limits")

    table = project / "data/tokenize/train.parquet"
    endless = chain.from_iterable(map(stream_column, repeat(table), repeat("sentences")))
    cut = (sentences[:100] for sentences in islice(endless, TRAINING_DOCUMENTS))
    documents = Documents(vocabulary, 100, cut)
    report(f"encoding {len(documents):,} documents")

    model = Extractor(
        vocabulary, ExtractorSettings(max_words=100, word_dropout=0.2, feedback="marginal", **sizes)
    )
    optimizer = torch.optim.Adam(model.parameters(), fused=True)
    for _ in range(3):
        encoded, mask = model.encode(documents.batch(np.argsort(documents.lengths)[-32:], device))
        model.label_losses(encoded, mask, torch.zeros(mask.shape)).mean().backward()
        optimizer.step()
    report("three updates of EXTRACT on the 32 longest")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
