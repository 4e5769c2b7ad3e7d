"""The settings that every trained system has. They load without torch."""

from typing import Annotated, Literal

from pydantic import Field, NonNegativeInt, PositiveFloat, PositiveInt

from latsum.section import Section

Rate = Annotated[float, Field(ge=0, lt=1)]
Betas = Annotated[list[Rate], Field(min_length=2, max_length=2)]
Optimizer = Literal["adam", "adagrad", "muon", "sgd"]


class Schedule(Section):
    """The defaults suit the sample."""

    epochs: PositiveInt = 4
    batch_size: PositiveInt = 8
    optimizer: Optimizer = "adam"
    """adam, muon, adagrad or sgd"""
    lr: PositiveFloat = 0.003
    lr_decay: bool = False
    """true lets the rate fall in a straight line to zero"""
    warmup_steps: NonNegativeInt = 0
    """the rate rises from zero over so many batches"""
    betas: Betas = [0.9, 0.999]
    """for adam and muon"""
    clip_norm: PositiveFloat = 5.0
    validations_per_epoch: PositiveInt = 1
    train_embeddings: bool = True
    threads: PositiveInt = 1
    """a param, because it changes the order of sums and so the weights"""


class TextSettings(Section):
    """How the training text was split, and so how new text must be."""

    language: str = "en"
    sentence_per_line: bool = False
    abbreviations: list[str] = []


class RankerShape(Section):
    embedding_size: PositiveInt = 32
    hidden_size: PositiveInt = 32
    max_words: PositiveInt = 50
    dropout: Rate = 0.3
    word_dropout: Rate = 0.2


class RankerSettings(RankerShape, TextSettings):
    """What a stored ranker remembers."""


class Convolutions(Section):
    filters: PositiveInt = 8
    """of each width, from 1 to 7 words"""
