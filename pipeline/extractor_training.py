"""What the stages that train an `Extractor` share: EXTRACT's and LATENT's."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from latsum.models.ragged import Ragged
from latsum.pipeline.training import TrainingStage

if TYPE_CHECKING:
    from latsum.models.batches import Documents
    from latsum.models.extractor import Extractor
    from latsum.models.validation import RougeValidation


class ExtractorStage(TrainingStage):
    def labelled_documents(
        self, model: "Extractor", limits: Sequence[int]
    ) -> tuple["Documents", Ragged]:
        """The training documents and the oracle's labels, each cut at its limit of sentences."""
        from latsum.models.batches import Documents

        texts = zip(self.stream("documents", "train", "sentences"), limits, strict=True)
        documents = Documents(
            model.vocabulary, model.settings.max_words, (text[:limit] for text, limit in texts)
        )
        labels = Ragged("b")
        for row, limit in zip(self.stream("oracle", "train", "labels"), limits, strict=True):
            labels.append(row[:limit])
        return documents, labels

    def rouge_validation(self, model: "Extractor", summary_sentences: int) -> "RougeValidation":
        from latsum.models.validation import RougeValidation

        documents = list(self.stream("documents", "validation", "sentences"))
        references = list(self.stream("documents", "validation", "references"))
        language = model.settings.language
        return RougeValidation(model, documents, references, summary_sentences, language)
