"""Validation of an extractor: the ROUGE of the summaries that it would really write."""

from collections.abc import Sequence

from latsum.models.batches import Documents
from latsum.models.extractor import Extractor
from latsum.models.selection import best_sentences, join_sentences
from latsum.rouge.fast import score_documents
from latsum.rouge.scores import MEASURES


class RougeValidation:
    def __init__(
        self,
        model: Extractor,
        documents: Sequence[Sequence[str]],
        references: Sequence[Sequence[str]],
        summary_sentences: int,
        language: str = "en",
    ) -> None:
        self.model, self.documents, self.references = model, documents, references
        self.summary_sentences, self.language = summary_sentences, language
        self.encoded = Documents(model.vocabulary, model.settings.max_words, documents)

    def __call__(self) -> dict[str, float]:
        return self.measure(self.picks())

    def picks(self) -> list[list[int]]:
        scores = self.model.probabilities(self.encoded)
        return [best_sentences(document, self.summary_sentences) for document in scores]

    def measure(self, picks: Sequence[Sequence[int]]) -> dict[str, float]:
        summaries = list(map(join_sentences, self.documents, picks))
        scores = score_documents(summaries, self.references, self.language)
        f_scores = 100 * scores[:, :, 2].mean(axis=0)
        return {
            **{f"validation_{name}": float(f) for name, f in zip(MEASURES, f_scores, strict=True)},
            "validation_words": sum(len(text.split()) for text in summaries) / len(summaries),
            "validation_score": float(f_scores.mean()),
        }
