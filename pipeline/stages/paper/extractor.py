"""Train EXTRACT on the oracle's labels, and keep its best weights under each of two decodings."""

import logging
import shutil
from pathlib import Path

from pydantic import PositiveInt

from latsum.errors import LatsumError
from latsum.models.paper.settings import ExtractorChoices, ExtractorSettings
from latsum.models.settings import Schedule
from latsum.pipeline.base.stage import Stage
from latsum.pipeline.stages.corpus.oracle import Oracle
from latsum.pipeline.stages.corpus.tokenize import Tokenize
from latsum.pipeline.stages.corpus.tokenized import TextParams
from latsum.pipeline.stages.paper.embeddings import Embeddings
from latsum.pipeline.stages.paper.word_vectors import read_word_vectors, write_coverage
from latsum.pipeline.stages.ranker_training import ExtractorStage
from latsum.pipeline.stages.training import TrainingStage

logger = logging.getLogger(__name__)

MARGINAL = "marginal"  # a model folder within EXTRACT's


class ExtractorParams(Schedule, ExtractorChoices):
    """EXTRACT"""

    epochs: PositiveInt = 10
    max_sentences: PositiveInt = 50
    """of a document, in training; summarizing reads them all"""
    validation_sentences: PositiveInt = 3
    """the length of the summaries whose ROUGE picks the weights"""


class TrainExtractor(ExtractorStage):
    name = "extractor"
    sections = {"extractor": ExtractorParams, "tokenize": TextParams}
    inputs = {
        "documents": Tokenize,
        "oracle": Oracle,
        "embeddings": Embeddings,
    }
    folder = "data/models/extract/seed-{seed}"

    def produce(self, folder: Path) -> None:
        from latsum.models.extractive.ranker import LabelLikelihood
        from latsum.models.nn.training import SCORE
        from latsum.models.paper.extract import Extractor
        from latsum.models.paper.validation import MARGINAL_SCORE, BothDecodings

        params, text = self.params(ExtractorParams), self.params(TextParams)
        device = self.begin(params)
        vocabulary, vectors = read_word_vectors(self.path("embeddings"))
        settings = ExtractorSettings(
            embedding_size=vectors.shape[1],
            **text.part(TextParams),
            **params.part(ExtractorChoices),
        )
        model = Extractor(vocabulary, settings)
        model.sentence_encoder.embedding.start_from(vectors)
        model.to(device)

        limits = [params.max_sentences for _ in self.stream("documents", "train", "id")]
        documents = self.training_documents(model, limits)
        labels = self.oracle_labels(documents)
        self._count_lost_labels(params.max_sentences)
        both = BothDecodings(model, self.rouge_validation(model, params.validation_sentences))
        kept = {SCORE: (model, folder), MARGINAL_SCORE: (both.marginal, folder / MARGINAL)}
        self.fit_each(kept, LabelLikelihood(model, documents, labels, both), params, is_new=True)
        texts = self.stream("documents", "train", "sentences")
        write_coverage(folder, self.path("embeddings"), texts)

    def _count_lost_labels(self, max_sentences: int) -> None:
        picks, cut, unlabelled = 0, 0, 0
        for labels in self.stream("oracle", "train", "labels"):
            picks += sum(labels)
            cut += sum(labels[max_sentences:])
            unlabelled += not any(labels)
        logger.info("%d of %d oracle sentences lie past extractor.max_sentences.", cut, picks)
        if unlabelled:
            logger.info("%d documents have no oracle sentence, and train as all False.", unlabelled)


class TakeMarginal(Stage):
    """It gives `extract_marginal` a model folder where every other system has its own."""

    name = "extractor_marginal"
    inputs = {"extractor": TrainExtractor}
    folder = TrainingStage.folder

    def produce(self, folder: Path) -> None:
        for file in marginal_folder(self.path("extractor")).iterdir():
            shutil.copyfile(file, folder / file.name)


def marginal_folder(extractor: Path) -> Path:
    if not (extractor / MARGINAL).is_dir():
        raise LatsumError(
            "This EXTRACT was trained by latsum 0.1, which kept no weights for extract_marginal. "
            "Take `frozen: true` off the stage `extractor`, so that it trains again."
        )
    return extractor / MARGINAL
