"""What the training loop needs of a `TextRanker`."""

from collections.abc import Sequence

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from torch import Tensor, nn

from latsum.models.extractive.choosing import Document, Length, Ranker
from latsum.models.extractive.text_ranker import Example, TextRanker, seed_generators_from_torch
from latsum.models.measures import measure_summaries
from latsum.models.nn.training import AnyScale, Measures


class TextObjective(AnyScale):
    """The tables have `tokenize`'s columns, and the oracle's `labels`."""

    def __init__(
        self,
        model: TextRanker,
        training: pa.Table,
        validation: pa.Table,
        *,
        max_sentences: int | None,
        summary_sentences: int,
        train_embeddings: bool,
    ) -> None:
        self.model, self.module = model, model.network
        self.training, self.validation = training, validation.to_pydict()
        self.max_sentences, self.length = max_sentences, Length(summary_sentences)
        counts = pc.list_value_length(training["sentences"]).to_numpy()
        self.lengths = counts.clip(0, max_sentences)
        for layer in self.module.modules():
            if isinstance(layer, nn.Embedding | nn.EmbeddingBag) and not train_embeddings:
                layer.requires_grad_(False)

    def batch(self, examples: np.ndarray) -> list[Example]:
        rows = (self.training.slice(row, 1).to_pylist()[0] for row in examples)
        return [
            Example(
                f"the train document {row['id']!r}",
                row["originals"][: self.max_sentences],
                row["sentences"][: self.max_sentences],
                row["labels"][: self.max_sentences],
                row["references"],
            )
            for row in rows
        ]

    def loss(self, batch: Sequence[Example]) -> tuple[Tensor, Measures]:
        seed_generators_from_torch()
        loss = self.model.loss(batch)
        return loss, {"loss": loss.item()}

    def validate(self) -> Measures:
        seed_generators_from_torch()
        ids, sentences, originals, references = (
            self.validation[name] for name in ("id", "sentences", "originals", "references")
        )
        names = (f"the validation document {id_!r}" for id_ in ids)
        scores = self.model.scores(list(map(Example, names, originals, sentences)))
        structure = self.validation["kinds"], self.validation["blocks"]
        documents = list(map(Document.of, sentences, originals, *structure))
        picks = [each.picks for each in Ranker(lambda _: scores).choose(documents, self.length)]
        return measure_summaries(sentences, picks, references, self.model.settings.language)
