"""What the stages that train a `SentenceRanker` share."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from latsum.models.extractive.choosing import Document
from latsum.pipeline.stages.corpus.tokenized import DOCUMENT_COLUMNS
from latsum.pipeline.stages.training import TrainingStage

if TYPE_CHECKING:
    from latsum.models.extractive.ranker import SentenceRanker
    from latsum.models.extractive.sentence_encoders import RankerInput
    from latsum.models.extractive.validation import RougeValidation
    from latsum.models.nn.batches import Documents, Ragged


class ExtractorStage(TrainingStage):
    def training_documents(self, model: "SentenceRanker", limits: Sequence[int]) -> "Documents":
        """Each is cut at its limit of sentences."""
        from latsum.models.nn.batches import Documents

        texts = zip(self.stream("documents", "train", "sentences"), limits, strict=True)
        return Documents(
            model.vocabulary, model.settings.max_words, (text[:limit] for text, limit in texts)
        )

    def oracle_labels(self, documents: "RankerInput") -> "Ragged":
        from latsum.models.nn.batches import Ragged

        labels, rows = Ragged("b"), self.stream("oracle", "train", "labels")
        for row, length in zip(rows, documents.lengths, strict=True):
            labels.append(row[:length])
        return labels

    def rouge_validation(
        self, model: "SentenceRanker", summary_sentences: int
    ) -> "RougeValidation":
        from latsum.models.extractive.validation import RougeValidation

        columns = (self.stream("documents", "validation", name) for name in DOCUMENT_COLUMNS)
        documents = list(map(Document.of, *columns))
        references = list(self.stream("documents", "validation", "references"))
        return RougeValidation(model, documents, references, summary_sentences)
