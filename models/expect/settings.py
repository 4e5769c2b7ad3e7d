"""EXPECT's settings. They load without torch."""

from typing import Annotated, Literal, Self

from pydantic import Field, PositiveInt, model_validator

from latsum.models.settings import Rate
from latsum.section import Section


class Shape(Section):
    """What decides the weights' shapes."""

    hidden_size: PositiveInt = 64
    """with start_from, this and layers must be the shipped model's"""
    layers: Annotated[int, Field(ge=1, le=12)] = 2


class Decoding(Section):
    fewest_sentences: PositiveInt = 1
    most_sentences: PositiveInt | None = None
    """it chooses each summary's length, up to this"""
    candidates: PositiveInt = 12
    """it tries every subset of this many likely sentences"""
    readable: bool = True
    """false decodes for ROUGE alone, with twins, scraps and dangling pronouns"""

    @model_validator(mode="after")
    def _is_a_range(self) -> Self:
        if self.most_sentences and self.fewest_sentences > self.most_sentences:
            raise ValueError("fewest_sentences is more than most_sentences")
        return self


class Behaviour(Decoding):
    """What can change without changing the weights' shapes."""

    dropout: Rate = 0.1
    word_dropout: Rate = 0.2
    length_trust: Annotated[float, Field(ge=0, le=1)] = 1.0
    """how far the default length follows the network, and not the root of the document's"""


class ExpectSettings(Shape, Behaviour):
    # The first reads no structure, cannot be told a length, and knows no bands of frequency.
    generation: Literal[1, 2] = 1
    readable: bool = False
    language: str = "en"
    sentence_per_line: bool = False
    abbreviations: list[str] = []
