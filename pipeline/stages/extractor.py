"""Train EXTRACT on the oracle's labels."""

import logging
from pathlib import Path

from pydantic import PositiveInt

from latsum.models.paper.settings import ExtractorChoices, ExtractorSettings
from latsum.models.settings import Schedule
from latsum.pipeline.coverage import write_coverage
from latsum.pipeline.extractor_training import ExtractorStage
from latsum.pipeline.text_params import TextParams

logger = logging.getLogger(__name__)


class ExtractorParams(ExtractorChoices, Schedule):
    max_sentences: PositiveInt
    validation_sentences: PositiveInt


class TrainExtractor(ExtractorStage):
    name = "extractor"
    sections = {"extractor": ExtractorParams, "tokenize": TextParams}
    inputs = {
        "documents": "data/tokenize",
        "oracle": "data/oracle",
        "embeddings": "data/embeddings/seed-{seed}",
    }
    folder = "data/models/extract/seed-{seed}"

    def produce(self, folder: Path) -> None:
        from latsum.models.extractive.ranker import LabelLikelihood
        from latsum.models.paper.extract import Extractor

        params, text = self.params(ExtractorParams), self.params(TextParams)
        device = self.begin(params)
        vocabulary, vectors = self.read_vectors()
        settings = ExtractorSettings(
            embedding_size=vectors.shape[1],
            language=text.language,
            sentence_per_line=text.sentence_per_line,
            **params.part(ExtractorChoices),
        )
        model = Extractor(vocabulary, settings)
        model.sentence_encoder.embedding.start_from(vectors)
        model.to(device)

        limits = [params.max_sentences for _ in self.stream("documents", "train", "id")]
        documents = self.training_documents(model, limits)
        labels = self.oracle_labels(documents)
        self._count_lost_labels(params.max_sentences)
        validate = self.rouge_validation(model, params.validation_sentences)
        self.fit(model, LabelLikelihood(model, documents, labels, validate), params, folder)
        texts = self.stream("documents", "train", "sentences")
        write_coverage(folder, self.path("embeddings") / "vectors.parquet", texts)

    def _count_lost_labels(self, max_sentences: int) -> None:
        picks, cut, unlabelled = 0, 0, 0
        for labels in self.stream("oracle", "train", "labels"):
            picks += sum(labels)
            cut += sum(labels[max_sentences:])
            unlabelled += not any(labels)
        logger.info("%d of %d oracle sentences lie past extractor.max_sentences.", cut, picks)
        if unlabelled:
            logger.info("%d documents have no oracle sentence, and train as all False.", unlabelled)
