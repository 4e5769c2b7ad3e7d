"""Give each word of the vocabulary a fastText vector: pretrained, or trained on the corpus."""

import logging
from pathlib import Path
from typing import Literal

import numpy as np
import pyarrow as pa
from pydantic import Field, PositiveInt

from latsum.errors import LatsumError
from latsum.pipeline.base.stage import Stage
from latsum.pipeline.base.tables import stream_column, write_table
from latsum.pipeline.stages.corpus.tokenize import Tokenize
from latsum.pipeline.stages.corpus.tokenized import training_texts
from latsum.pipeline.stages.paper.vocabulary import Vocabulary
from latsum.section import Section

logger = logging.getLogger(__name__)


class EmbeddingsParams(Section):
    source: Literal["corpus", "file", "url"] = "corpus"
    """corpus trains fastText, file reads `path`, url downloads `url`"""
    dimension: PositiveInt = 32
    path: str = Field("data/vectors", min_length=1)
    """a .vec or .bin file; DVC watches it, so it must exist"""
    url: str = "https://dl.fbaipublicfiles.com/fasttext/vectors-english/wiki-news-300d-1M.vec.zip"
    epochs: PositiveInt = 100
    min_count: PositiveInt = 2
    subwords: bool = False
    threads: PositiveInt = 1
    """fastText repeats exactly only on one"""


class Embeddings(Stage):
    name = "embeddings"
    sections = {"embeddings": EmbeddingsParams}
    inputs = {"documents": Tokenize, "vocabulary": Vocabulary}
    sources = ("embeddings.path",)
    folder = "data/embeddings/seed-{seed}"
    is_heavy = True

    def needs_own_host(self) -> bool:
        return self.params(EmbeddingsParams).source != "corpus"

    def produce(self, folder: Path) -> None:
        words = list(stream_column(self.path("vocabulary") / "vocabulary.parquet", "word"))
        vectors, found = self._vectors(words)
        if not found.any():
            raise LatsumError("No word of the vocabulary has a vector. Check `embeddings`.")
        logger.info(
            "%d of %d words (%.1f%%) have a vector.", sum(found), len(words), 100 * found.mean()
        )

        # The rest get random vectors of the same scale, so that a model can tell them apart.
        random = np.random.default_rng(int(self.seed))
        vectors[~found] = random.normal(0, vectors[found].std(), vectors[~found].shape)
        column = pa.FixedSizeListArray.from_arrays(vectors.ravel(), vectors.shape[1])
        table = pa.table({"word": words, "found": found, "vector": column})
        write_table(folder / "vectors.parquet", table)

    def _vectors(self, words: list[str]) -> tuple[np.ndarray, np.ndarray]:
        from latsum.corpus.downloads import fetch
        from latsum.text.skipgram import train_vectors
        from latsum.text.vectors import read_vectors

        params = self.params(EmbeddingsParams)
        if params.source == "file":
            return read_vectors(Path(params.path), words, params.dimension)
        if params.source == "url":
            return read_vectors(fetch(params.url, sha256=None), words, params.dimension)

        corpus = self.scratch.own_path("corpus")
        with corpus.open("w", encoding="utf-8") as file:
            file.writelines(text + "\n" for text in training_texts(self.path("documents")))
        return train_vectors(
            corpus,
            words,
            dimension=params.dimension,
            epochs=params.epochs,
            min_count=params.min_count,
            subwords=params.subwords,
            threads=params.threads,
            seed=int(self.seed),
        )
