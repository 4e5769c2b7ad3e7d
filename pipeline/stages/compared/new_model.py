"""A model with a vocabulary and word vectors of its own, so that it builds on no other system."""

from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, TypeVar

import numpy as np
from pydantic import PositiveInt

from latsum.pipeline.stages.corpus.tokenized import TextParams, training_texts, word_counts
from latsum.section import Section
from latsum.text.vocabulary import Vocabulary, commonest_words

if TYPE_CHECKING:
    from latsum.models.nn.storage import StoredModel

ModelT = TypeVar("ModelT", bound="StoredModel")


class WordParams(Section):
    vocabulary_size: PositiveInt = 2000
    min_count: PositiveInt = 2


def new_model(kind: type[ModelT], params: WordParams, text: TextParams, documents: Path) -> ModelT:
    """The params that are fields of the model's `settings_type` become its settings."""
    from latsum.models.nn.cooccurrence import cooccurrence_vectors
    from latsum.models.nn.layers import WordEmbedding

    counts = word_counts(documents)
    vocabulary = Vocabulary(commonest_words(counts, params.vocabulary_size, params.min_count))
    settings = kind.settings_type(**params.part(kind.settings_type), **text.part(TextParams))
    model = kind(vocabulary, settings)

    @cache  # a model's input and output vectors start equal, and each count draws other ones
    def vectors(size: int) -> np.ndarray:
        texts = (np.array(vocabulary.encode(each)) for each in training_texts(documents))
        return cooccurrence_vectors(texts, len(vocabulary), size)

    for layer in model.modules():
        if isinstance(layer, WordEmbedding):
            layer.start_from(vectors(layer.table.embedding_dim))
    return model
