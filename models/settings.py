"""The settings that every trained system has. They load without torch."""

from typing import Annotated, Literal

from pydantic import Field, PositiveFloat, PositiveInt

from latsum.section import Section

Rate = Annotated[float, Field(ge=0, lt=1)]
Betas = Annotated[list[Rate], Field(min_length=2, max_length=2)]
Optimizer = Literal["adam", "muon", "sgd"]


class Schedule(Section):
    epochs: PositiveInt
    batch_size: PositiveInt
    optimizer: Optimizer
    lr: PositiveFloat
    lr_decay: bool = False
    betas: Betas = [0.9, 0.999]
    clip_norm: PositiveFloat
    validations_per_epoch: PositiveInt
    train_embeddings: bool
    threads: PositiveInt  # a param, because it changes the order of sums and so the weights
