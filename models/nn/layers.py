"""Layers that several systems share."""

from typing import ClassVar

import numpy as np
import torch
from torch import Tensor, nn

from latsum.text.vocabulary import UNKNOWN


def length_mask(lengths: Tensor, width: int) -> Tensor:
    """[rows, width], True where a row holds data and not padding."""
    return torch.arange(width, device=lengths.device) < lengths[:, None]


def initialize_uniformly(module: nn.Module, scale: float = 1) -> None:
    """The paper's start: weights uniform in ±scale/√columns."""
    for weights in module.parameters():
        if weights.dim() == 2:
            bound = scale * weights.size(1) ** -0.5
            nn.init.uniform_(weights, -bound, bound)


class Dropout(nn.Module):
    """Dropout that cuts four masks from each random number: torch's draws are slow on a CPU."""

    def __init__(self, rate: float) -> None:
        super().__init__()
        self.rate = rate

    def forward(self, inputs: Tensor) -> Tensor:
        if not (self.training and self.rate):
            return inputs
        count = inputs.numel()
        bits = inputs.new_empty(count // 4 + 1, dtype=torch.int64).random_(-(2**63), None)
        draws = bits.view(torch.int16)[:count].view(inputs.shape)
        kept = draws >= int(self.rate * 2**16) - 2**15
        return inputs * (kept / (1 - self.rate))


class WordEmbedding(nn.Module):
    """Word dropout shows a word as the unknown one, which teaches the model that word too."""

    def __init__(self, words: int, dimension: int, word_dropout: float) -> None:
        super().__init__()
        self.table = nn.Embedding(words, dimension)
        self.word_dropout = word_dropout

    def start_from(self, vectors: np.ndarray) -> None:
        with torch.no_grad():
            self.table.weight.copy_(torch.tensor(vectors))

    def forward(self, words: Tensor) -> Tensor:
        hidden = words >= self.table.num_embeddings
        if self.training and self.word_dropout:
            hidden |= torch.rand(words.shape, device=words.device) < self.word_dropout
        vectors: Tensor = self.table(words.masked_fill(hidden, UNKNOWN))
        return vectors


def reverse_rows(sequences: Tensor, lengths: Tensor) -> Tensor:
    """Reverse each row of [rows, steps, size] within its length. Padding stays at the end."""
    rows, steps, size = sequences.shape
    positions = torch.arange(steps, device=sequences.device)
    mirrored = torch.where(length_mask(lengths, steps), lengths[:, None] - 1 - positions, positions)
    flat = mirrored + steps * torch.arange(rows, device=sequences.device)[:, None]
    return sequences.reshape(-1, size).index_select(0, flat.flatten()).view(rows, steps, size)


class Bidirectional(nn.Module):
    """A recurrent layer in both directions, whose states never see padding.

    Two plain layers, one over reversed rows, use the fused CPU kernel that packed sequences miss.
    """

    direction: ClassVar[type[nn.LSTM] | type[nn.GRU]]

    def __init__(self, input_size: int, hidden_size: int) -> None:
        super().__init__()
        self.forwards = self.direction(input_size, hidden_size, batch_first=True)
        self.backwards = self.direction(input_size, hidden_size, batch_first=True)

    def forward(self, inputs: Tensor, lengths: Tensor) -> Tensor:
        """[rows, steps, input] to [rows, steps, 2 hidden]. States at padding mean nothing."""
        forwards, backwards = self._run(inputs, lengths)
        return torch.cat([forwards, reverse_rows(backwards, lengths)], dim=-1)

    def mean(self, inputs: Tensor, lengths: Tensor) -> Tensor:
        """Each row's mean state, [rows, 2 hidden]."""
        return torch.cat([masked_mean(half, lengths) for half in self._run(inputs, lengths)], -1)

    def _run(self, inputs: Tensor, lengths: Tensor) -> tuple[Tensor, Tensor]:
        return self.forwards(inputs)[0], self.backwards(reverse_rows(inputs, lengths))[0]


class BiLSTM(Bidirectional):
    direction = nn.LSTM


class BiGRU(Bidirectional):
    direction = nn.GRU


def masked_mean(states: Tensor, lengths: Tensor) -> Tensor:
    """The mean of [rows, steps, size] over each row's own steps."""
    weights = length_mask(lengths, states.size(1)) / lengths[:, None]
    return (states * weights[:, :, None]).sum(dim=1)
