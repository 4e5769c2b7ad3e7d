"""The settings of the paper's three models. They load without torch."""

from typing import Literal, Self

from pydantic import Field, NonNegativeFloat, PositiveFloat, PositiveInt, model_validator

from latsum.models.settings import RankerSettings, Rate
from latsum.section import Section

# What stands for the last sentence's label, where there is no true one.
Feedback = Literal["marginal", "probability", "label"]


class ExtractorBehaviour(Section):
    """What can change without changing the weights' shapes, as it may for LATENT."""

    dropout: Rate = 0.3
    word_dropout: Rate = 0.2
    feedback: Feedback = "label"
    """in summarizing: label (the paper's), probability or marginal"""


class ExtractorChoices(ExtractorBehaviour):
    hidden_size: PositiveInt = 32
    max_words: PositiveInt = 50
    """of each sentence"""
    init_scale: PositiveFloat = 1.0
    """weights start uniform in +-init_scale / sqrt(columns)"""


class ExtractorSettings(ExtractorChoices, RankerSettings):
    """The word vectors decide `embedding_size`."""


class CompressorChoices(Section):
    hidden_size: PositiveInt = 32
    output_words: PositiveInt = 50
    """it generates only the commonest words"""
    copying: bool = True
    """true lets it repeat any word of its source too"""
    keeps_place: bool = True
    """true draws its attention to the words that follow the one just written"""
    max_source_words: PositiveInt = 50
    max_target_words: PositiveInt = 30
    dropout: Rate = 0.3


class CompressorSettings(CompressorChoices):
    embedding_size: PositiveInt  # the word vectors decide it
    keeps_place: bool = False  # a folder that does not say was saved without it


class RewardMix(Section):
    alpha: float = Field(0.72, ge=0, le=1)
    """the reward is alpha * precision + (1 - alpha) * recall"""


class Reinforcement(RewardMix):
    samples: PositiveInt = 1
    """summaries drawn for each document"""
    baseline: Literal["learned", "other_samples"] = "learned"
    """learned (the paper's regression), or other_samples' mean reward"""
    standardize: bool = False
    """with other_samples: divide a document's rewards by their spread"""
    label_weight: NonNegativeFloat = 0.0
    """how much of EXTRACT's loss is added"""

    @model_validator(mode="after")
    def _parts_fit(self) -> Self:
        if self.baseline == "other_samples" and self.samples < 2:
            raise ValueError("the baseline `other_samples` needs `samples` of 2 or more")
        if self.standardize and self.baseline != "other_samples":
            raise ValueError("`standardize` needs the baseline `other_samples`")
        return self
