"""The params of the summaries, apart from their stages, since the report reads them too."""

from typing import Annotated, Final, Literal

from pydantic import BeforeValidator

from latsum.section import Section

AUTO: Final = "auto"


def _is_a_length(value: object) -> object:
    """Pydantic would give a message for each side of the union."""
    if value != AUTO and not (type(value) is int and 0 < value < 2**31):
        raise ValueError("should be a whole number from 1 up, or auto")
    return value


Sentences = Annotated[int | Literal["auto"], BeforeValidator(_is_a_length)]


class BlockingParams(Section):
    trigram_blocking: bool = False
    """true passes over a sentence that repeats three words"""


class PredictParams(BlockingParams):
    sentences: Sentences = 3
    """for the systems that rank sentences; auto fits each one's on validation"""


class LeadParams(Section):
    sentences: Sentences = 3
    """auto fits it on validation"""


class ShippedParams(Section):
    sentences: Sentences | None = None
    """null lets it choose; auto takes that or a number, by validation"""
