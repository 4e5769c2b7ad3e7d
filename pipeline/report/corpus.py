"""What was read, skipped and cut short, and how well the word vectors cover it."""

import json
from collections import Counter
from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np
import pyarrow.compute as pc

from latsum.corpus.records import SPLITS
from latsum.pipeline.base.tables import open_table, split_file
from latsum.pipeline.report.run import Run
from latsum.pipeline.stages.paper.word_vectors import COVERAGE_FILE

# What each kind of limit cuts.
_LIMITED = {"max_sentences": "sentences", "max_words": "longest", "max_source_words": "tokens"}


class Split(NamedTuple):
    kept: int
    skipped: int
    duplicates: int
    sentences: float  # the means of a document
    tokens: float


class Corpus(NamedTuple):
    splits: dict[str, Split]
    reasons: Counter[str]  # for skipping
    truncated: dict[str, tuple[int, int]]  # by param: its value, and the documents that it cuts
    coverage: dict[str, Any] | None


def describe_corpus(run: Run, limits: Mapping[str, int]) -> Corpus:
    """`limits` has params such as `extractor.max_words`."""
    skipped, overlaps = (
        open_table(run.places[name]).read().to_pydict() for name in ("skipped", "overlaps")
    )
    sizes: dict[str, Any] = {split: _sizes(run, split) for split in SPLITS}
    splits = {
        split: Split(
            len(own["tokens"]),
            skipped["split"].count(split),
            overlaps["split"].count(split),
            own["sentences"].mean(),
            own["tokens"].mean(),
        )
        for split, own in sizes.items()
    }
    truncated = {
        param: (limit, int((sizes["train"][_LIMITED[param.partition(".")[2]]] > limit).sum()))
        for param, limit in limits.items()
    }
    files = (folder / COVERAGE_FILE for folder in run.models.get("extract", {}).values())
    coverage = next((json.loads(file.read_bytes()) for file in files if file.exists()), None)
    return Corpus(splits, Counter(skipped["reason"]), truncated, coverage)


def _sizes(run: Run, split: str) -> dict[str, np.ndarray]:
    """For each document, its sentences, its tokens, and those of its longest sentence."""
    table, parts = open_table(split_file(run.places["tokenize"], split)), []
    for shard in range(table.num_row_groups):
        documents = table.read_row_group(shard, ["sentences"])["sentences"]
        counts = pc.list_value_length(documents).to_numpy()
        lengths = pc.count_substring(pc.list_flatten(documents), " ").to_numpy() + 1
        starts = counts.cumsum() - counts
        parts.append([counts, *(each.reduceat(lengths, starts) for each in (np.add, np.maximum))])
    return dict(zip(("sentences", "tokens", "longest"), np.hstack(parts), strict=True))
