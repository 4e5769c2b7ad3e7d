"""The `embeddings` table, as the models that start from it read it."""

import json
from collections.abc import Iterable
from pathlib import Path

import numpy as np

from latsum.pipeline.base.tables import open_table
from latsum.text.vocabulary import SPECIAL_WORDS, Vocabulary

# How much of the training text has a word vector. It lies beside EXTRACT's weights.
COVERAGE_FILE = "coverage.json"
FORMAT_VERSION = 1


def read_word_vectors(embeddings: Path) -> tuple[Vocabulary, np.ndarray]:
    table = open_table(embeddings / "vectors.parquet").read()
    vectors = table["vector"].combine_chunks().flatten().to_numpy().reshape(len(table), -1)
    return Vocabulary(table["word"].to_pylist()), vectors


def write_coverage(folder: Path, embeddings: Path, documents: Iterable[list[str]]) -> None:
    table = open_table(embeddings / "vectors.parquet").read(["word", "found"]).to_pydict()
    found = dict(list(zip(table["word"], table["found"], strict=True))[len(SPECIAL_WORDS) :])
    tokens = known = covered = 0
    for sentences in documents:
        states = list(map(found.get, " ".join(sentences).split()))
        tokens += len(states)
        known += len(states) - states.count(None)
        covered += states.count(True)
    coverage = {
        "words": len(found),
        "words_with_a_vector": sum(found.values()),
        "tokens": tokens,
        "tokens_in_the_vocabulary": known,
        "tokens_with_a_vector": covered,
        "format_version": FORMAT_VERSION,
    }
    (folder / COVERAGE_FILE).write_text(json.dumps(coverage, indent=2) + "\n")
