"""The params of the summaries, apart from their stages, since the report reads them too."""

from pydantic import PositiveInt

from latsum.section import Section


class BlockingParams(Section):
    trigram_blocking: bool = False
    """true passes over a sentence that repeats three words"""


class PredictParams(BlockingParams):
    sentences: PositiveInt = 3
    """for every system that ranks sentences; expect chooses its own"""


class LeadParams(Section):
    sentences: PositiveInt = 3


class ShippedParams(Section):
    sentences: PositiveInt | None = None
    """null lets it choose"""
