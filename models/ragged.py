"""Rows of unequal length in one flat array: a corpus costs four bytes a token."""

from array import array
from collections.abc import Sequence

import numpy as np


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
