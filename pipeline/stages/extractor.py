"""Train EXTRACT on the oracle's labels."""

import logging
from pathlib import Path

from pydantic import PositiveInt

from latsum.models.extractor_settings import ExtractorChoices, ExtractorSettings
from latsum.models.ragged import Ragged
from latsum.models.settings import Schedule
from latsum.pipeline.training import TrainingStage

logger = logging.getLogger(__name__)


class ExtractorParams(ExtractorChoices, Schedule):
    max_sentences: PositiveInt
    validation_sentences: PositiveInt


class TrainExtractor(TrainingStage):
    name = "extractor"
    sections = {"extractor": ExtractorParams}
    inputs = {
        "documents": "data/tokenize",
        "oracle": "data/oracle",
        "embeddings": "data/embeddings/seed-{seed}",
    }
    folder = "data/models/extract/seed-{seed}"

    def produce(self, folder: Path) -> None:
        from latsum.models.batches import Documents
        from latsum.models.extractor import Extractor, LabelLikelihood
        from latsum.models.validation import RougeValidation

        params = self.params(ExtractorParams)
        device = self.begin(params)
        vocabulary, vectors = self.read_vectors()
        settings = ExtractorSettings(
            embedding_size=vectors.shape[1], **params.part(ExtractorChoices)
        )
        model = Extractor(vocabulary, settings)
        model.sentence_encoder.embedding.start_from(vectors)
        model.to(device)

        training = self.stream("documents", "train", "sentences")
        documents = Documents(
            vocabulary, params.max_words, (text[: params.max_sentences] for text in training)
        )
        validate = RougeValidation(
            model,
            list(self.stream("documents", "validation", "sentences")),
            list(self.stream("documents", "validation", "references")),
            params.validation_sentences,
        )
        objective = LabelLikelihood(model, documents, self._labels(params.max_sentences), validate)
        self.fit(model, objective, params, folder)

    def _labels(self, max_sentences: int) -> Ragged:
        kept, picks, cut, unlabelled = Ragged("b"), 0, 0, 0
        for labels in self.stream("oracle", "train", "labels"):
            kept.append(labels[:max_sentences])
            picks += sum(labels)
            cut += sum(labels[max_sentences:])
            unlabelled += not any(labels)
        logger.info("%d of %d oracle sentences lie past extractor.max_sentences.", cut, picks)
        if unlabelled:
            logger.info("%d documents have no oracle sentence, and train as all False.", unlabelled)
        return kept
