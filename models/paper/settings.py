"""The settings of the paper's three models. They load without torch."""

from typing import Literal, Self

from pydantic import Field, NonNegativeFloat, PositiveFloat, PositiveInt, model_validator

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


class CompressorChoices(Section):
    hidden_size: PositiveInt
    output_words: PositiveInt
    copying: bool
    keeps_place: bool = False
    max_source_words: PositiveInt
    max_target_words: PositiveInt
    dropout: Rate


class CompressorSettings(CompressorChoices):
    embedding_size: PositiveInt  # the word vectors decide it


class Reinforcement(Section):
    alpha: float = Field(ge=0, le=1)
    samples: PositiveInt
    baseline: Literal["learned", "other_samples"]
    standardize: bool
    label_weight: NonNegativeFloat

    @model_validator(mode="after")
    def _parts_fit(self) -> Self:
        if self.baseline == "other_samples" and self.samples < 2:
            raise ValueError("the baseline `other_samples` needs `samples` of 2 or more")
        if self.standardize and self.baseline != "other_samples":
            raise ValueError("`standardize` needs the baseline `other_samples`")
        return self
