"""EXPECT's settings. They load without torch."""

from typing import Annotated, Self

from pydantic import Field, PositiveInt, model_validator

from latsum.models.settings import Rate
from latsum.section import Section


class Shape(Section):
    """What decides the weights' shapes."""

    hidden_size: PositiveInt = 64
    """with start_from, this and layers must be the shipped model's"""
    layers: Annotated[int, Field(ge=1, le=12)] = 2


class Decoding(Section):
    fewest_sentences: PositiveInt = 2
    """it chooses each summary's length within these two"""
    most_sentences: PositiveInt = 4
    candidates: PositiveInt = 12
    """it tries every subset of this many likely sentences"""

    @model_validator(mode="after")
    def _is_a_range(self) -> Self:
        if self.fewest_sentences > self.most_sentences:
            raise ValueError("fewest_sentences is more than most_sentences")
        return self


class Behaviour(Decoding):
    """What can change without changing the weights' shapes."""

    dropout: Rate = 0.1
    word_dropout: Rate = 0.2


class ExpectSettings(Shape, Behaviour):
    language: str = "en"
    sentence_per_line: bool = False
    abbreviations: list[str] = []
