"""Encoded sentences and documents, and the padded tensors that models read."""

from array import array
from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor

from latsum.text.vocabulary import Vocabulary


class Ragged:
    """`typecode` is the `array` module's: "i" for ids, "f" for scores, "b" for labels."""

    def __init__(self, typecode: str) -> None:
        self._values = array(typecode)
        self._offsets = array("q", [0])

    def append(self, row: Sequence[float]) -> None:
        self._values.extend(row)  # type: ignore[arg-type]
        self._offsets.append(len(self._values))

    def __len__(self) -> int:
        return len(self._offsets) - 1

    def __getitem__(self, row: int) -> np.ndarray:
        return np.asarray(self._values[self._offsets[row] : self._offsets[row + 1]])

    def lengths(self) -> np.ndarray:
        return np.diff(self._offsets)

    def padded(self, rows: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The given rows filled out with zeros, [rows, longest], and their lengths."""
        offsets, values = np.asarray(self._offsets), np.asarray(self._values)
        starts = offsets[rows]
        lengths = offsets[rows + 1] - starts
        columns = np.arange(lengths.max())
        inside = columns < lengths[:, None]
        table = np.zeros(inside.shape, values.dtype)
        table[inside] = values[(starts[:, None] + columns)[inside]]
        return table, lengths


CPU = torch.device("cpu")


class SentenceBatch(NamedTuple):
    words: Tensor  # [sentences, words]
    lengths: Tensor  # [sentences]


class DocumentBatch(NamedTuple):
    sentences: SentenceBatch  # all the documents' sentences, one after another
    lengths: Tensor  # [documents], in sentences


class Sentences:
    """Tokenized sentences as ids, each cut to `max_words` and then closed by `ending`."""

    def __init__(
        self,
        vocabulary: Vocabulary,
        max_words: int,
        sentences: Iterable[str] = (),
        ending: Sequence[int] = (),
    ) -> None:
        self.ids = Ragged("i")
        self._encode = lambda sentence: [*vocabulary.encode(sentence)[:max_words], *ending]
        self.extend(sentences)

    def extend(self, sentences: Iterable[str]) -> None:
        for sentence in sentences:
            self.ids.append(self._encode(sentence))

    def __len__(self) -> int:
        return len(self.ids)

    def batch(self, rows: np.ndarray, device: torch.device = CPU) -> SentenceBatch:
        words, lengths = self.ids.padded(rows)
        return SentenceBatch(
            torch.from_numpy(words).to(device, torch.long), torch.from_numpy(lengths).to(device)
        )


class Documents:
    def __init__(
        self, vocabulary: Vocabulary, max_words: int, documents: Iterable[Sequence[str]]
    ) -> None:
        self._sentences = Sentences(vocabulary, max_words)
        offsets = [0]
        for sentences in documents:
            self._sentences.extend(sentences)
            offsets.append(len(self._sentences))
        self._offsets = np.array(offsets)
        self.lengths = np.diff(self._offsets)

    def __len__(self) -> int:
        return len(self.lengths)

    def batch(self, rows: np.ndarray, device: torch.device = CPU) -> DocumentBatch:
        sentences = np.concatenate([np.arange(*self._offsets[row : row + 2]) for row in rows])
        return DocumentBatch(
            self._sentences.batch(sentences, device),
            torch.from_numpy(self.lengths[rows]).to(device),
        )


def by_length(lengths: np.ndarray, batch_size: int) -> list[np.ndarray]:
    """Every row once, in batches of similar length."""
    order = np.argsort(lengths, kind="stable")
    return np.split(order, range(batch_size, len(order), batch_size))


def shuffled(lengths: np.ndarray, batch_size: int, random: np.random.Generator) -> list[np.ndarray]:
    """Random batches, each sorted out of a small pool, so that little of it is padding."""
    order = random.permutation(len(lengths))
    pool_size = 8 * batch_size
    pools = np.split(order, range(pool_size, len(order), pool_size))
    batches = [pool[rows] for pool in pools for rows in by_length(lengths[pool], batch_size)]
    return [batches[index] for index in random.permutation(len(batches))]
