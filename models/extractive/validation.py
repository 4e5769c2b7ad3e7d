"""Validation of an extractor: the ROUGE of the summaries that it would really write."""

from collections.abc import Sequence

import numpy as np

from latsum.models.extractive.choosing import Document, Length, Ranker
from latsum.models.extractive.ranker import SentenceRanker
from latsum.models.measures import measure_summaries
from latsum.models.nn.batches import Documents


class RougeValidation:
    def __init__(
        self,
        model: SentenceRanker,
        documents: Sequence[Document],
        references: Sequence[Sequence[str]],
        summary_sentences: int,
    ) -> None:
        self.model, self.documents, self.references = model, documents, references
        self.length = Length(sentences=summary_sentences)
        self.sentences = [document.sentences for document in documents]
        self.encoded = Documents(model.vocabulary, model.settings.max_words, self.sentences)

    def __call__(self) -> dict[str, float]:
        return self.measure(self.picks(self.model.probabilities(self.encoded)))

    def picks(self, scores: list[np.ndarray]) -> list[list[int]]:
        choices = Ranker(lambda _: scores).choose(self.documents, self.length)
        return [choice.picks for choice in choices]

    def measure(self, picks: Sequence[Sequence[int]]) -> dict[str, float]:
        language = self.model.settings.language
        return measure_summaries(self.sentences, picks, self.references, language)
