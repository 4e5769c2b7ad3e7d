"""Count the training split's words, and keep the commonest."""

import logging
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

import pyarrow as pa
from pydantic import PositiveInt

from latsum.pipeline.stage import Stage
from latsum.pipeline.tables import split_file, stream_column, write_rows
from latsum.section import Section
from latsum.text.vocabulary import commonest_words

logger = logging.getLogger(__name__)

SCHEMA = pa.schema({"word": pa.string(), "count": pa.int64()})


class VocabularyParams(Section):
    size: PositiveInt
    min_count: PositiveInt


class Vocabulary(Stage):
    name = "vocabulary"
    sections = {"vocabulary": VocabularyParams}
    inputs = {"documents": "data/tokenize"}
    folder = "data/vocabulary/seed-{seed}"

    def produce(self, folder: Path) -> None:
        params = self.params(VocabularyParams)
        counts = word_counts(self.path("documents"))
        words = commonest_words(counts, params.size, params.min_count)
        rows = ({"word": word, "count": counts[word]} for word in words)
        write_rows(folder / "vocabulary.parquet", SCHEMA, rows)
        covered = sum(counts[word] for word in words) / counts.total()
        logger.info("%d words cover %.1f%% of the training tokens.", len(words), 100 * covered)


def word_counts(documents: Path) -> Counter[str]:
    counts = Counter[str]()
    for text in training_texts(documents):
        counts.update(text.split())
    return counts


def training_texts(documents: Path) -> Iterator[str]:
    """Each training document and its references, a sentence a line."""
    table = split_file(documents, "train")
    columns = stream_column(table, "sentences"), stream_column(table, "references")
    for sentences, references in zip(*columns, strict=True):
        yield "\n".join([*sentences, *references])
