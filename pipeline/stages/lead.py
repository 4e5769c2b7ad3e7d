"""A document's first sentences, as many as suit the corpus."""

from collections.abc import Iterator, Sequence

import numpy as np

from latsum.models.extractive.choosing import Document
from latsum.pipeline.choosing import ChoosingStage
from latsum.pipeline.predict_params import LeadParams


class PredictLead(ChoosingStage):
    sections = {"lead": LeadParams}

    def choose(self, documents: Sequence[Document]) -> Iterator[list[int]]:
        count = self.params(LeadParams).sentences
        return (np.flatnonzero(document.eligible)[:count].tolist() for document in documents)
