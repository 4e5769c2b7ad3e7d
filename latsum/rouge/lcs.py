"""ROUGE-L's longest common subsequences: the very ones that the script picks, in linear memory.

The table has a row for each reference token and a column for each summary token. It is worked in
blocks of 64 rows, at one bit a cell (the bit-vector form of the recurrence). All that a block needs
from those above it is one carry for each column. The walk back through the table meets the blocks
last to first, so their carries are worked out again from checkpoints.
"""

import numpy as np
from numba.cpython.unsafe.numbers import leading_zeros
from numpy.typing import NDArray

from latsum.rouge.compiled import compiled, heed_signals
from latsum.rouge.encoding import Indices, Stems

Bits = NDArray[np.uint64]

_ZERO, _ONE, _ALL_ONES = np.uint64(0), np.uint64(1), ~np.uint64(0)


@compiled
def union_lcs(stems: Stems, summary_lines: Indices, reference_lines: Indices, masks: Bits) -> Stems:
    """The reference's tokens that lie on their sentence's LCS with some summary sentence.

    `masks` is scratch: a zero for each stem, as it is left.
    """
    reference = stems[reference_lines[0] : reference_lines[-1]]
    marks = np.zeros(len(reference) // 64 + 1, np.uint64)  # a bit for each token of a sentence
    union, found, steps = np.empty_like(reference), 0, 0
    columns, carries = np.zeros((2, summary_lines[-1] - summary_lines[0]), np.uint64)
    for line in range(len(reference_lines) - 1):
        sentence = stems[reference_lines[line] : reference_lines[line + 1]]
        if len(sentence) > 64:
            _mark_long_sentence(sentence, stems, summary_lines, masks, columns, marks)
        elif len(sentence):
            _set_masks(sentence, masks)
            for other in range(len(summary_lines) - 1):
                candidate = stems[summary_lines[other] : summary_lines[other + 1]]
                _fill_block(candidate, masks, carries, columns, False)
                marks[0] |= _walk_block(candidate, masks, columns, len(sentence))[0]
            _clear_masks(sentence, masks)
        for i, stem in enumerate(sentence):
            union[found] = stem
            found += bool((marks[i >> 6] >> np.uint64(i & 63)) & _ONE)
        marks[: len(sentence) // 64 + 1] = 0
        steps = heed_signals(steps + (len(columns) + len(summary_lines)) * (len(sentence) + 1))
    return union[:found]


@compiled
def _mark_long_sentence(
    sentence: Stems, stems: Stems, summary_lines: Indices, masks: Bits, columns: Bits, marks: Bits
) -> None:
    """Bit k of `checkpoints[level]` is the carry into the kth of 64 runs of 64 ** level blocks."""
    last, levels, steps = (len(sentence) - 1) // 64, 1, 0
    while last >> 6 * levels:
        levels += 1
    checkpoints = np.zeros((levels + 1, len(columns)), np.uint64)  # the top row stays zero
    carries = np.empty(len(columns), np.uint64)
    for other in range(len(summary_lines) - 1):
        candidate = stems[summary_lines[other] : summary_lines[other + 1]]
        for block in range(last, -1, -1):
            if not len(candidate):
                break
            for level in range(levels - 1, -1, -1):
                run, span = 1 << 6 * level, 64 << 6 * level
                if block < last and (block + 1) % span:
                    continue  # this level's checkpoints still cover the block
                first, bits = block - block % span, checkpoints[level]
                _read_bits(checkpoints[level + 1], block // span % 64, carries, len(candidate))
                for j in range(len(candidate)):
                    bits[j] = carries[j]
                for above in range(first, block - block % run):
                    rows = sentence[64 * above : 64 * above + 64]
                    _set_masks(rows, masks)
                    _fill_block(candidate, masks, carries, columns, True)
                    _clear_masks(rows, masks)
                    if (above + 1) % run == 0:
                        place = np.uint64((above + 1 - first) // run)
                        for j in range(len(candidate)):
                            bits[j] |= carries[j] << place
                    steps = heed_signals(steps + len(candidate) + 64)

            rows = sentence[64 * block : 64 * block + 64]
            _read_bits(checkpoints[0], block % 64, carries, len(candidate))
            _set_masks(rows, masks)
            _fill_block(candidate, masks, carries, columns, True)
            marked, remaining = _walk_block(candidate, masks, columns, len(rows))
            _clear_masks(rows, masks)
            marks[block] |= marked
            candidate = candidate[:remaining]


@compiled
def _read_bits(packed: Bits, place: int, bits: Bits, count: int) -> None:
    for j in range(count):
        bits[j] = (packed[j] >> np.uint64(place)) & _ONE


@compiled
def _set_masks(rows: Stems, masks: Bits) -> None:
    for i, stem in enumerate(rows):
        masks[stem] |= _ONE << np.uint64(i)


@compiled
def _clear_masks(rows: Stems, masks: Bits) -> None:
    for stem in rows:
        masks[stem] = 0


@compiled
def _fill_block(candidate: Stems, masks: Bits, carries: Bits, columns: Bits, passes: bool) -> None:
    """Bit i of `columns[j]` is set if row i adds nothing to the LCS with `candidate[: j + 1]`.

    With `passes`, `carries` becomes what the next block needs.
    """
    column = _ALL_ONES
    for j in range(len(candidate)):
        matches = column & masks[np.uint32(candidate[j])]
        total = column + matches + carries[j]
        if passes:
            carries[j] = (matches | (column & ~total)) >> np.uint64(63)
        column = columns[j] = total | (column ^ matches)


@compiled
def _walk_block(candidate: Stems, masks: Bits, columns: Bits, rows: int) -> tuple[np.uint64, int]:
    """The rows on the LCS, and the number of columns left. On a tie, the script drops the row."""
    marked, ahead = _ZERO, _ALL_ONES >> np.uint64(64 - rows)
    for j in range(len(candidate) - 1, -1, -1):
        matches = masks[np.uint32(candidate[j])]
        stops = (matches | ~columns[j]) & ahead
        if not stops:
            return marked, j + 1
        row = _ONE << (np.uint64(63) - leading_zeros(stops))  # type: ignore[call-arg]
        marked |= row & matches
        ahead = (row - _ONE) | (row & ~matches)
    return marked, 0
