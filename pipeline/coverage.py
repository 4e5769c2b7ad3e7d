"""How much of the training text has a word vector. It lies beside EXTRACT's weights."""

import json
from collections.abc import Iterable
from pathlib import Path

from latsum.pipeline.tables import open_table
from latsum.text.vocabulary import SPECIAL_WORDS

COVERAGE_FILE = "coverage.json"
FORMAT_VERSION = 1


def write_coverage(folder: Path, vectors: Path, documents: Iterable[list[str]]) -> None:
    table = open_table(vectors).read(["word", "found"]).to_pydict()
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
