"""The reward (Section 2.3): s_kl for a sentence and highlight (Equation 4), and R (5 to 7).

Where the paper is silent: a highlight's length counts its end token, and an empty sample earns 0.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import chain
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor

from latsum.models.extractive.sentence_encoders import BUCKET_SENTENCES
from latsum.models.nn.batches import Ragged, SentenceBatch, Sentences, by_length
from latsum.models.nn.devices import device_of
from latsum.models.nn.layers import length_mask
from latsum.models.paper.compress import Compressor, EncodedSentences, previous_words

DOCUMENTS_AT_ONCE = 16
# Of sentences * words * output words. A CPU wants them in its cache, and a GPU wants few calls.
MAX_LOGITS = {"cpu": 2**19, "cuda": 2**25}
# With fewer rows, a wide output layer's time goes to reading its weights.
FEWEST_ROWS = 256

Document = tuple[Sequence[str], Sequence[str]]  # its sentences, and its highlights


def score_matrices(model: Compressor, documents: Sequence[Document]) -> Iterator[np.ndarray]:
    """[sentences, highlights] for each."""
    for start in range(0, len(documents), DOCUMENTS_AT_ONCE):
        yield from _matrices(model, documents[start : start + DOCUMENTS_AT_ONCE])


@torch.inference_mode()
def _matrices(model: Compressor, documents: Sequence[Document]) -> list[np.ndarray]:
    sentences, highlights = zip(*documents, strict=True)
    sources = _in_buckets(
        model, model.sources(chain(*sentences)), lambda batch: model.encode(batch)[2:]
    )
    targets = _in_buckets(
        model, model.targets(chain(*highlights)), lambda batch: model.read(batch)[:1]
    )
    by_document = (
        zip(*(part.split(list(map(len, groups))) for part in parts), strict=True)
        for parts, groups in ((sources, sentences), (targets, highlights))
    )
    return [_matrix(model, *document) for document in zip(*by_document, strict=True)]


def _in_buckets(
    model: Compressor, texts: Sentences, states: Callable[[SentenceBatch], Sequence[Tensor]]
) -> list[Tensor]:
    """Lengths, words, and each kind of `states`, in the texts' order. Little padding is read."""
    device = device_of(model)
    words, lengths = texts.batch(np.arange(len(texts)), device)
    tables: list[Tensor] = []
    for rows in by_length(texts.ids.lengths(), BUCKET_SENTENCES[device.type] // 2):
        parts = states(texts.batch(rows, device))
        tables = tables or [part.new_zeros(*words.shape, part.size(2)) for part in parts]
        for table, part in zip(tables, parts, strict=True):
            table[rows, : part.size(1)] = part
    return [lengths, words, *tables]


def _matrix(
    model: Compressor, sentences: Sequence[Tensor], targets: Sequence[Tensor]
) -> np.ndarray:
    lengths, words, queries = targets
    longest = int(lengths.max())
    words, queries, mask = words[:, :longest], queries[:, :longest], length_mask(lengths, longest)
    previous = previous_words(words)
    # The highlights' words, as one row, meet a few sentences of similar length at a time.
    rows = max(FEWEST_ROWS, MAX_LOGITS[words.device.type] // model.output_size)
    chunks = list(zip(queries[mask].split(rows), words[mask].split(rows), strict=True))
    order, found = sentences[0].argsort(stable=True), []
    for group in order.split(rows // len(chunks[0][1])):
        width = int(sentences[0][group[-1]])
        source_words, keys, values = (part[group, :width] for part in sentences[1:])
        source = EncodedSentences(
            source_words, length_mask(sentences[0][group], width), keys, values
        )
        places = model.place_energies(source_words[:, None], previous)[:, mask].split(rows, dim=1)
        parts = [
            model.log_probabilities(source, own_queries[None], place, own_words[None])
            for (own_queries, own_words), place in zip(chunks, places, strict=True)
        ]
        found.append(torch.cat(parts, dim=1))
    by_word = torch.cat(found)[order.argsort()]
    means = [part.mean(dim=1) for part in by_word.split(lengths.tolist(), dim=1)]
    return torch.stack(means, dim=1).exp().cpu().numpy()


class ScoreBatch(NamedTuple):
    scores: Tensor  # s_kl, [documents, sentences, highlights], zero at padding
    highlights: Tensor  # [documents], how many each has


def summary_reward(batch: ScoreBatch, chosen: Tensor, alpha: float) -> Tensor:
    """R for each sample of `chosen`, [documents, samples, sentences]. An empty one earns 0."""
    scores = batch.scores[:, None] * chosen[..., None]
    precision = scores.amax(dim=-1).sum(dim=-1) / chosen.sum(dim=-1).clamp_min(1)
    recall = scores.amax(dim=-2).sum(dim=-1) / batch.highlights[:, None]
    return alpha * precision + (1 - alpha) * recall


class ScoreMatrices:
    """Every document's s_kl, given as a list of scores for each sentence."""

    def __init__(self, matrices: Iterable[Sequence[Sequence[float]]]) -> None:
        self._flat = Ragged("f")
        self.sentences: list[int] = []
        for matrix in matrices:
            self._flat.append([score for sentence in matrix for score in sentence])
            self.sentences.append(len(matrix))

    def batch(self, rows: Iterable[int]) -> ScoreBatch:
        matrices = [self._flat[row].reshape(self.sentences[row], -1) for row in rows]
        shapes = np.array([matrix.shape for matrix in matrices])
        scores = np.zeros((len(matrices), *shapes.max(axis=0)), np.float32)
        for padded, matrix in zip(scores, matrices, strict=True):
            padded[: matrix.shape[0], : matrix.shape[1]] = matrix
        return ScoreBatch(torch.from_numpy(scores), torch.tensor(shapes[:, 1]))

    def mean_reward(self, picks: Sequence[Sequence[int]], alpha: float) -> float:
        """The mean R of one summary a document. Sentences without scores are left out."""
        total = 0.0
        for row, summary in enumerate(picks):
            chosen = torch.tensor(np.isin(np.arange(self.sentences[row]), summary))[None, None]
            total += summary_reward(self.batch([row]), chosen, alpha).item()
        return total / len(picks)
