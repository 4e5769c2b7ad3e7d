"""Validation of an extractor: the ROUGE of the summaries that it would really write."""

from collections.abc import Sequence

import numpy as np

from latsum.models.extractive.choosing import best_sentences
from latsum.models.extractive.ranker import SentenceRanker
from latsum.models.measures import measure_summaries
from latsum.models.nn.batches import Documents


class RougeValidation:
    def __init__(
        self,
        model: SentenceRanker,
        documents: Sequence[Sequence[str]],
        references: Sequence[Sequence[str]],
        summary_sentences: int,
        language: str = "en",
    ) -> None:
        self.model, self.documents, self.references = model, documents, references
        self.summary_sentences, self.language = summary_sentences, language
        self.encoded = Documents(model.vocabulary, model.settings.max_words, documents)

    def __call__(self) -> dict[str, float]:
        return self.measure(self.picks(self.model.probabilities(self.encoded)))

    def picks(self, scores: Sequence[np.ndarray]) -> list[list[int]]:
        return [best_sentences(document, self.summary_sentences) for document in scores]

    def measure(self, picks: Sequence[Sequence[int]]) -> dict[str, float]:
        return measure_summaries(self.documents, picks, self.references, self.language)
