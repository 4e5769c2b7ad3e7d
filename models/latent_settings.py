"""LATENT's recipe, which `latent.py` explains. It loads without torch."""

from typing import Literal, Self

from pydantic import Field, NonNegativeFloat, PositiveInt, model_validator

from latsum.section import Section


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
