"""The params of the summaries, apart from their stages, since the report reads them too."""

from pydantic import PositiveInt

from latsum.section import Section


class PredictParams(Section):
    sentences: PositiveInt
    trigram_blocking: bool = False


class LeadParams(Section):
    sentences: PositiveInt = 3


class ShippedParams(Section):
    sentences: PositiveInt | None = None
