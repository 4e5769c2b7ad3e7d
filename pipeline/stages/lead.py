"""A document's first sentences, as many as suit the corpus."""

from collections.abc import Iterator, Sequence

import numpy as np
from pydantic import PositiveInt

from latsum.models.choosing import Document
from latsum.pipeline.choosing import ChoosingStage
from latsum.section import Section


class LeadParams(Section):
    sentences: PositiveInt = 3


class PredictLead(ChoosingStage):
    sections = {"lead": LeadParams}

    def choose(self, documents: Sequence[Document]) -> Iterator[list[int]]:
        count = self.params(LeadParams).sentences
        return (np.flatnonzero(document.eligible)[:count].tolist() for document in documents)
