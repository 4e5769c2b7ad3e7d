from typing import Annotated

from pydantic import AfterValidator, Field

from latsum.section import Section


def _distinct(seeds: list[int]) -> list[int]:
    if len(set(seeds)) < len(seeds):
        raise ValueError("a seed is listed twice")
    return seeds


Seeds = Annotated[list[Annotated[int, Field(ge=0, lt=2**31)]], AfterValidator(_distinct)]


class Runs(Section):
    """Each system's seeds, in the order of the table. An empty list switches a system off."""

    lead3: Seeds
    lead: Seeds = []
    lexrank: Seeds = []
    textrank: Seeds = []
    shipped: Seeds = []
    oracle: Seeds
    extract: Seeds
    latent: Seeds
    latent_tuned: Seeds
    latent_compress: Seeds
    expect: Seeds = []
