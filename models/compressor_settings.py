"""The compressor's settings. They load without torch."""

from pydantic import PositiveInt

from latsum.models.settings import Rate
from latsum.section import Section


class CompressorChoices(Section):
    hidden_size: PositiveInt
    output_words: PositiveInt
    copying: bool
    max_source_words: PositiveInt
    max_target_words: PositiveInt
    dropout: Rate


class CompressorSettings(CompressorChoices):
    embedding_size: PositiveInt  # the word vectors decide it
