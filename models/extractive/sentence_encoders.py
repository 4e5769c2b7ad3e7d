"""From a batch of documents to a vector for each sentence.

No padding is read, and each product is as tall as the batch. Packed sequences do the same, but
their backward pass fills a tensor of all the words with zeros at every step.
"""

from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from latsum.models.nn.batches import CPU, DocumentBatch, Documents, SentenceBatch
from latsum.models.nn.devices import device_of
from latsum.models.nn.layers import Bidirectional, BiLSTM, Dropout, WordEmbedding, length_mask

# A CPU is fastest while a bucket's gates stay in its cache. A GPU wants few, large calls.
BUCKET_SENTENCES = {"cpu": 96, "cuda": 1024}
# From this hidden size on, a CPU trains faster without padding than with its fused kernel.
STEPWISE_FROM = 200
CONVOLUTION_WIDTHS = range(1, 8)
DOCUMENTS_AT_ONCE = 64


class VectorBatch(NamedTuple):
    """Documents whose sentences have been encoded already."""

    vectors: Tensor  # [sentences, size], one document after another
    lengths: Tensor  # [documents], in sentences


RankerBatch = DocumentBatch | VectorBatch


class SentenceEncoder(nn.Module):
    def __init__(self, embedding: WordEmbedding, size: int, dropout: float) -> None:
        super().__init__()
        self.embedding, self.size = embedding, size
        self.dropout = Dropout(dropout)

    def pool(self, words: Tensor, lengths: Tensor) -> Tensor:
        """[sentences, words, embedding] to [sentences, size]."""
        raise NotImplementedError

    def forward(self, sentences: SentenceBatch) -> Tensor:
        """[sentences, size]. Sentences of similar length are read together."""
        order = sentences.lengths.argsort(stable=True)
        size = BUCKET_SENTENCES[order.device.type]
        lengths = sentences.lengths[order].split(size)
        # Read all at once, since each read from a GPU waits for it.
        widths = torch.stack([own[-1] for own in lengths]).tolist()
        rows = sentences.words[order].split(size)
        buckets = [own[:, :width] for own, width in zip(rows, widths, strict=True)]
        vectors = list(map(self.pool, self._embed_each(buckets), lengths))
        return torch.cat(vectors)[order.argsort()]

    def embed(self, words: Tensor) -> Tensor:
        vectors: Tensor = self.dropout(self.embedding(words))
        return vectors

    def _embed_each(self, buckets: list[Tensor]) -> Iterator[Tensor]:
        if not torch.is_grad_enabled():  # a document may then be of any length, so save memory
            return map(self.embed, buckets)
        # One lookup, since each has a gradient as large as the whole table.
        words = self.embed(torch.cat([bucket.flatten() for bucket in buckets]))
        parts = words.split([bucket.numel() for bucket in buckets])
        return (part.unflatten(0, own.shape) for part, own in zip(parts, buckets, strict=True))

    def by_document(self, batch: RankerBatch) -> Tensor:
        """[documents, sentences, size], with zeros past a document's end."""
        vectors = batch.vectors if isinstance(batch, VectorBatch) else self(batch.sentences)
        vectors = self.dropout(vectors)
        mask = sentence_mask(batch)
        return vectors.new_zeros(*mask.shape, self.size).index_put((mask,), vectors)  # type: ignore[no-any-return]


class SentenceVectors:
    """Stands in for `documents` while `encoder` does not change, so that no word is read twice."""

    @torch.no_grad()
    def __init__(self, encoder: SentenceEncoder, documents: Documents) -> None:
        self.lengths = documents.lengths
        self._offsets = np.concatenate([[0], self.lengths.cumsum()])
        self._vectors = torch.empty(int(self._offsets[-1]), encoder.size)
        encoder.eval()
        for first in range(0, len(documents), DOCUMENTS_AT_ONCE):
            end = min(first + DOCUMENTS_AT_ONCE, len(documents))
            batch = documents.batch(np.arange(first, end), device_of(encoder))
            self._vectors[self._offsets[first] : self._offsets[end]] = encoder(batch.sentences)

    def __len__(self) -> int:
        return len(self.lengths)

    def batch(self, rows: np.ndarray, device: torch.device = CPU) -> VectorBatch:
        parts = [self._vectors[self._offsets[row] : self._offsets[row + 1]] for row in rows]
        lengths = torch.from_numpy(self.lengths[rows])
        return VectorBatch(torch.cat(parts).to(device), lengths.to(device))


RankerInput = Documents | SentenceVectors


def sentence_mask(batch: RankerBatch) -> Tensor:
    return length_mask(batch.lengths, int(batch.lengths.max()))


class RecurrentEncoder(SentenceEncoder):
    """A sentence's vector is the mean of its words' states in both directions."""

    def __init__(
        self,
        embedding: WordEmbedding,
        hidden_size: int,
        dropout: float,
        layer: type[Bidirectional] = BiLSTM,
    ) -> None:
        super().__init__(embedding, 2 * hidden_size, dropout)
        self.lstm = layer(embedding.table.embedding_dim, hidden_size)  # stored models use this name

    def pool(self, words: Tensor, lengths: Tensor) -> Tensor:
        return self.lstm.mean(words, lengths)

    def forward(self, sentences: SentenceBatch) -> Tensor:
        is_wide = isinstance(self.lstm, BiLSTM) and self.size >= 2 * STEPWISE_FROM
        if is_wide and sentences.words.is_cpu and torch.is_grad_enabled():
            return stepwise_means(self.lstm, self.embed, sentences)
        return super().forward(sentences)


class ConvolutionEncoder(SentenceEncoder):
    """A sentence's vector holds each filter's strongest response, for widths of 1 to 7 words."""

    def __init__(self, embedding: WordEmbedding, filters: int, dropout: float) -> None:
        super().__init__(embedding, len(CONVOLUTION_WIDTHS) * filters, dropout)
        inputs = embedding.table.embedding_dim
        self.filters = nn.ModuleList(
            nn.Linear(width * inputs, filters) for width in CONVOLUTION_WIDTHS
        )

    def pool(self, words: Tensor, lengths: Tensor) -> Tensor:
        mask = length_mask(lengths, words.size(1))[..., None]
        # Windows run on into zeros, so that a short sentence has one of each width.
        widest = CONVOLUTION_WIDTHS[-1]
        padded = functional.pad(words * mask, (0, 0, 0, widest - 1))
        windows = torch.cat([padded[:, at : at + words.size(1)] for at in range(widest)], dim=-1)
        layers: list[nn.Linear] = list(self.filters)  # type: ignore[arg-type]
        weights = torch.cat(
            [functional.pad(f.weight, (0, windows.size(2) - f.in_features)) for f in layers]
        )
        responses = functional.linear(windows, weights, torch.cat([f.bias for f in layers]))
        return responses.masked_fill(~mask, -torch.inf).max(dim=1).values.tanh()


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
