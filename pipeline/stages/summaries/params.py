"""The params of the summaries, apart from their stages, since the report reads them too."""

from typing import Annotated, Final, Literal

from pydantic import BeforeValidator, Field

from latsum.section import Section

AUTO: Final = "auto"


def _is_a_count(value: object) -> bool:
    return type(value) is int and 0 < value < 2**31


def _is_a_length(value: object) -> object:
    """Pydantic would give a message for each side of the union."""
    if value != AUTO and not _is_a_count(value):
        raise ValueError("should be a whole number from 1 up, or auto")
    return value


Sentences = Annotated[int | Literal["auto"], BeforeValidator(_is_a_length)]


def _are_budgets(value: object) -> object:
    if value != AUTO and not (isinstance(value, list) and all(map(_is_a_count, value))):
        raise ValueError("should be a list of whole numbers from 1 up, or auto")
    return value


class WordsParams(Section):
    words: Annotated[int, Field(gt=0, lt=2**31)] | None = None
    """one budget for every system's summaries, in place of any number of sentences"""


class BudgetParams(WordsParams):
    plotted_words: Annotated[list[int] | Literal["auto"], BeforeValidator(_are_budgets)] = AUTO
    """the budgets at which the report plots each extractor; auto goes by the references"""


class BlockingParams(BudgetParams):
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
