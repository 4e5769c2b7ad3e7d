"""The pointer-generator with coverage (See et al. 2017).

It trains first without coverage, and then briefly with it, by `CoveredLikelihood`.

Departures:
- The decoder reads only the last word, not the last context too. So its LSTM runs in one pass.
- The decoder's first cell is zero, and attention is as wide as one direction of the encoder.
- Word vectors start from counts, and not at random.
"""

import torch
from torch import Tensor, nn

from latsum.models.abstractive.attention import CoverageAttention
from latsum.models.abstractive.settings import WriterSettings
from latsum.models.abstractive.writer import Decoded, EncodedDocuments, Writer, run_lstm
from latsum.models.nn.copying import NextWord, State
from latsum.text.vocabulary import Vocabulary


class PointerSettings(WriterSettings):
    coverage: bool = False


class PointerGenerator(Writer):
    architecture = "pointer_coverage"
    settings_type = PointerSettings
    settings: PointerSettings

    def __init__(self, vocabulary: Vocabulary, settings: PointerSettings) -> None:
        super().__init__(vocabulary, settings)
        words, hidden = settings.embedding_size, settings.decoder_size
        self.decoder = nn.LSTM(words, hidden, batch_first=True)
        self.to_keys = nn.Linear(self.context_size, settings.encoder_size, bias=False)
        self.attention = CoverageAttention(hidden, settings.encoder_size)
        self.vocabulary_logits = nn.Sequential(
            nn.Linear(hidden + self.context_size, hidden), nn.Linear(hidden, self.output_size)
        )
        self.gate = nn.Linear(hidden + self.context_size + words, 1)

    def first_state(self, source: EncodedDocuments, hidden: Tensor) -> State:
        return hidden, torch.zeros_like(hidden), torch.zeros_like(source.mask, dtype=torch.float)

    def decode(self, source: EncodedDocuments, previous: Tensor, state: State) -> Decoded:
        hidden, cell, coverage = state
        inputs = self.embedding(previous)
        states, hidden, cell = run_lstm(self.decoder, inputs, hidden, cell)
        seen = coverage if self.settings.coverage else None
        attention = self.attention(states, source.keys, source.mask, seen)  # Equations 1, 2 and 11
        both = torch.cat([states, source.context(attention)], dim=-1)  # 3
        gate = self.gate(torch.cat([both, inputs], dim=-1))  # 8
        following = NextWord.gated(self.vocabulary_logits(both), gate, attention)  # 4 and 9
        return Decoded(following, attention, (hidden, cell, coverage + attention.sum(dim=1)))
