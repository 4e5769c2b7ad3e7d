from pydantic import PositiveInt

from latsum.section import Section


class PredictParams(Section):
    """How a summary is made from the scores of its document's sentences."""

    sentences: PositiveInt
    trigram_blocking: bool = False
