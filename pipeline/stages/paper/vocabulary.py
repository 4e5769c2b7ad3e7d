"""Count the training split's words, and keep the commonest."""

import logging
from pathlib import Path

import pyarrow as pa
from pydantic import PositiveInt

from latsum.pipeline.base.stage import Stage
from latsum.pipeline.base.tables import write_rows
from latsum.pipeline.stages.corpus.tokenize import Tokenize
from latsum.pipeline.stages.corpus.tokenized import word_counts
from latsum.section import Section
from latsum.text.vocabulary import commonest_words

logger = logging.getLogger(__name__)

SCHEMA = pa.schema({"word": pa.string(), "count": pa.int64()})


class VocabularyParams(Section):
    size: PositiveInt = 2000
    min_count: PositiveInt = 2


class Vocabulary(Stage):
    name = "vocabulary"
    sections = {"vocabulary": VocabularyParams}
    inputs = {"documents": Tokenize}
    folder = "data/vocabulary/seed-{seed}"

    def produce(self, folder: Path) -> None:
        params = self.params(VocabularyParams)
        counts = word_counts(self.path("documents"))
        words = commonest_words(counts, params.size, params.min_count)
        rows = ({"word": word, "count": counts[word]} for word in words)
        write_rows(folder / "vocabulary.parquet", SCHEMA, rows)
        covered = sum(counts[word] for word in words) / counts.total()
        logger.info("%d words cover %.1f%% of the training tokens.", len(words), 100 * covered)
