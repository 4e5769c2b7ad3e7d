"""EXTRACT's settings. They load without torch."""

from typing import Literal

from pydantic import PositiveFloat, PositiveInt

from latsum.models.settings import RankerSettings, Rate
from latsum.section import Section


class ExtractorBehaviour(Section):
    """What can change without changing the weights' shapes, as it may for LATENT."""

    dropout: Rate
    word_dropout: Rate
    feedback: Literal["marginal", "probability", "label"]


class ExtractorChoices(ExtractorBehaviour):
    hidden_size: PositiveInt
    max_words: PositiveInt
    init_scale: PositiveFloat = 1.0


class ExtractorSettings(ExtractorChoices, RankerSettings):
    """The word vectors decide `embedding_size`."""
