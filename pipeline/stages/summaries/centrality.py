"""LexRank's and TextRank's summaries: a document's most central sentences."""

from collections.abc import Iterator, Sequence

import numpy as np

from latsum.models.extractive.choosing import Document, best_sentences, best_unblocked
from latsum.pipeline.stages.corpus.tokenized import LanguageParams
from latsum.pipeline.stages.summaries.params import PredictParams
from latsum.pipeline.stages.summaries.predict import ChoosingStage


class PredictCentral(ChoosingStage):
    sections = {"predict": PredictParams, "tokenize": LanguageParams}

    def choose(self, documents: Sequence[Document]) -> Iterator[list[int]]:
        from latsum.models.extractive.centrality import lexrank, textrank

        centrality = {"lexrank": lexrank, "textrank": textrank}[self.system]
        params, language = self.params(PredictParams), self.params(LanguageParams).language
        for document in documents:
            eligible = np.flatnonzero(document.eligible)
            sentences = [document.sentences[index] for index in eligible.tolist()]
            scores = centrality(sentences, language)
            if params.trigram_blocking:
                yield eligible[best_unblocked(sentences, scores, params.sentences)].tolist()
            else:
                yield eligible[best_sentences(scores, params.sentences)].tolist()
