"""The abstractive systems' settings. They load without torch, and the defaults suit the sample."""

from pydantic import NonNegativeInt, PositiveInt

from latsum.models.settings import TextSettings
from latsum.section import Section


class WriterShape(Section):
    embedding_size: PositiveInt = 32
    encoder_size: PositiveInt = 32
    """in each direction"""
    decoder_size: PositiveInt = 64
    output_words: PositiveInt = 200
    """the commonest words, which it can write though the document lacks them"""
    max_source_words: PositiveInt = 100
    max_target_words: PositiveInt = 50


class WriterSettings(WriterShape, TextSettings):
    """What a stored abstractive model remembers."""


class Decoding(Section):
    beam_size: PositiveInt = 4
    """these three shape the search, and retrain nothing"""
    min_words: NonNegativeInt = 10
    max_words: PositiveInt = 50
