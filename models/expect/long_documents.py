"""The network's outputs for one long document, with no vector kept for each of its words.

A word's state depends on a few neighbours, and on one vector each for its sentence and its stem.
So only those vectors are kept, and each layer works the words out again, a stretch at a time.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor, nn

from latsum.models.expect.features import Reading, word_features
from latsum.models.expect.network import Layer, Network, Outputs, StructureLayout, normalized
from latsum.models.nn.devices import device_of, moved
from latsum.models.nn.layers import BiLSTM

STRETCH = 2048  # words, stems or sentences
_USED_ONCE = 0  # such stems share an empty row, since each one's mean is its own word


class _Heard(NamedTuple):
    """What a layer adds to each word of a sentence, and to each use of a stem."""

    layer: Layer
    sentences: Tensor
    stems: Tensor


def forward_in_stretches(network: Network, reading: Reading) -> Outputs:
    """As `network(network.lay_out(reading))` in evaluation, for a reading of one document."""
    words = _Words(network, reading)
    size, device = network.from_features.out_features, device_of(network)
    contexts: list[Tensor] = []
    for layer in network.layers:
        assert isinstance(layer, Layer)
        sentences = _Sums(reading.sentences.of_word, len(reading.sentences.sizes), size, device)
        stems = _Sums(words.stem_rows, words.stem_rows.max(initial=0) + 1, size, device)
        for stretch, normal in words.in_stretches():
            sentences.add(stretch, normal)
            stems.add(stretch, normal)
        means, from_stems = sentences.means(), stems.means()
        context = _read_both_ways(layer.reader, torch.cat([means, *contexts], dim=1))
        from_stems[_USED_ONCE] = 0
        for rows in from_stems.split(STRETCH):
            rows.copy_(layer.from_stem(rows))
        from_sentences = layer.from_sentence(torch.cat([context, means], dim=1))
        words.heard.append(_Heard(layer, from_sentences, from_stems))
        contexts = [context]

    sentences = _Sums(reading.sentences.of_word, len(reading.sentences.sizes), size, device)
    outputs = []
    for stretch, normal in words.in_stretches():
        sentences.add(stretch, normal)
        outputs.append(network.word_outputs(normal))
    return Outputs(
        torch.cat(outputs) if outputs else network.word_outputs(context[:0, :size]),
        network.sentence_head(torch.cat([context, sentences.means()], dim=1))[:, 0],
        network.length_head(context).mean(dim=0),
    )


def _read_both_ways(reader: BiLSTM, sentences: Tensor) -> Tensor:
    def read(lstm: nn.Module, inputs: Tensor) -> Tensor:
        parts, state = [], None
        for stretch in inputs.split(STRETCH):
            outputs, state = lstm(stretch, state)
            parts.append(outputs)
        return torch.cat(parts)

    backwards = read(reader.backwards, sentences.flip(0)).flip(0)
    return torch.cat([read(reader.forwards, sentences), backwards], dim=1)


class _Words:
    """The words' states after the layers that have been `heard` so far."""

    def __init__(self, network: Network, reading: Reading) -> None:
        self._network, self._reading, self._device = network, reading, device_of(network)
        stem_ids, self._measures = network.look_up(reading)
        self._stem_ids = stem_ids.to(self._device)
        is_repeated = reading.stems.sizes > 1
        self.stem_rows = np.where(is_repeated, is_repeated.cumsum(), _USED_ONCE)[
            reading.stems.of_word
        ]
        self.heard: list[_Heard] = []
        if network.structure:
            structure = moved(StructureLayout.of(reading, stem_ids), self._device)
            self._is_named = structure.is_named
            self._from_structure = network.structure(structure, network.embedding)

    def in_stretches(self) -> Iterator[tuple[slice, Tensor]]:
        reach = 2 ** len(self.heard) - 1  # how far the layers together look to either side
        for start in range(0, len(self._reading.places), STRETCH):
            first, end = max(0, start - reach), start + STRETCH
            states = self._states(slice(first, end + reach))
            yield slice(start, end), normalized(states[start - first : end - first])

    def _states(self, stretch: slice) -> Tensor:
        network, reading = self._network, self._reading
        features, sentence_of, stem_of, stem_rows = (
            torch.as_tensor(array, device=self._device)
            for array in (
                word_features(reading, self._measures, stretch),
                reading.sentences.of_word[stretch],
                reading.stems.of_word[stretch],
                self.stem_rows[stretch],
            )
        )
        words: Tensor = network.from_features(features) + network.embedding(self._stem_ids[stem_of])
        if network.structure:
            words += self._is_named[stretch] * network.structure.named
            words += self._from_structure.index_select(0, sentence_of)
        alone = torch.nonzero(stem_rows == _USED_ONCE)[:, 0]
        for depth, (layer, sentences, stems) in enumerate(self.heard):
            normal, distance = normalized(words), 2**depth
            # Past the edge a word is its own neighbour.
            before = torch.cat([normal[:distance], normal[:-distance]])
            after = torch.cat([normal[distance:], normal[-distance:]])
            heard = layer.from_neighbours(torch.cat([normal, before, after], dim=1))
            heard += sentences.index_select(0, sentence_of)
            heard += stems.index_select(0, stem_rows)
            heard.index_add_(0, alone, layer.from_stem(normal[alone]))
            words = torch.addmm(words, heard.relu_(), layer.output.weight.T)
        return words


class _Sums:
    def __init__(self, of_word: np.ndarray, groups: int, size: int, device: torch.device) -> None:
        self._of_word = torch.as_tensor(of_word, device=device)
        self.totals = torch.zeros(groups, size, device=device)

    def add(self, stretch: slice, words: Tensor) -> None:
        self.totals.index_add_(0, self._of_word[stretch], words)

    def means(self) -> Tensor:
        """In place of the totals."""
        sizes = self._of_word.bincount(minlength=len(self.totals))
        return self.totals.div_(sizes.clamp(min=1)[:, None])
