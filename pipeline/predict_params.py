"""The params of the summaries, apart from their stages, since the report reads them too."""

from pydantic import PositiveInt

from latsum.section import Section


class BlockingParams(Section):
    trigram_blocking: bool = False


class PredictParams(BlockingParams):
    sentences: PositiveInt


class LeadParams(Section):
    sentences: PositiveInt = 3


class ShippedParams(Section):
    sentences: PositiveInt | None = None
