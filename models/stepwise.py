"""A BiLSTM's mean state over each sentence, a step at a time over the sentences that are left.

No padding is read, and each product is as tall as the batch. Packed sequences do the same, but
their backward pass fills a tensor of all the words with zeros at every step.
"""

from collections.abc import Callable, Sequence

import torch
from torch import Tensor, nn

from latsum.models.batches import SentenceBatch
from latsum.models.layers import Bidirectional, length_mask


def stepwise_means(
    layer: Bidirectional, embed: Callable[[Tensor], Tensor], sentences: SentenceBatch
) -> Tensor:
    """[sentences, 2 hidden], as `layer.mean` gives it."""
    lengths, order = sentences.lengths.sort(descending=True, stable=True)
    going = length_mask(lengths, int(lengths[0])).T  # [steps, sentences]
    steps, rows = going.nonzero(as_tuple=True)
    counts = going.sum(dim=1)
    words = embed(sentences.words[order[rows], steps])
    mirrored = (counts.cumsum(0) - counts)[lengths[rows] - 1 - steps] + rows
    sums = [
        _sum_of_states(lstm, inputs.split(counts.tolist()))
        for lstm, inputs in (
            (layer.forwards, words),
            (layer.backwards, words.index_select(0, mirrored)),
        )
    ]
    return (torch.cat(sums, dim=1) / lengths[:, None])[order.argsort()]


def _sum_of_states(lstm: nn.RNNBase, steps: Sequence[Tensor]) -> Tensor:
    hidden = cell = total = steps[0].new_zeros(len(steps[0]), lstm.hidden_size)
    ended = []
    for inputs in steps:
        left = len(inputs)
        hidden, cell = torch.lstm_cell(inputs, (hidden[:left], cell[:left]), *lstm.all_weights[0])
        total, done = total.split([left, len(total) - left])
        total = total + hidden
        ended.append(done)
    return torch.cat([total, *reversed(ended)])
