"""Documents and their summaries, as an abstractive model trains and is validated on them."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor

from latsum.models.batches import SentenceBatch
from latsum.models.writing.writer import Writer


class ExampleBatch(NamedTuple):
    rows: Tensor
    sources: SentenceBatch
    targets: SentenceBatch


class Examples:
    """Each is a document's sentences and its references. Likelihood learns the first of those."""

    def __init__(
        self, model: Writer, examples: Iterable[tuple[Sequence[str], Sequence[str]]]
    ) -> None:
        self.texts, self.references = [], []
        for sentences, references in examples:
            self.texts.append(model.source_text(sentences))
            self.references.append(references)
        self.sources = model.sources(self.texts)
        self.targets = model.targets(references[0] for references in self.references)
        # Most sources are cut to one length, so it is the summaries that cause padding.
        self.lengths = self.targets.ids.lengths()

    def batch(self, rows: np.ndarray) -> ExampleBatch:
        return ExampleBatch(
            torch.from_numpy(rows), self.sources.batch(rows), self.targets.batch(rows)
        )
