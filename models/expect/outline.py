"""Where each sentence stands in its document: its kind of block, its section, and who says it."""

from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from latsum.models.extractive.choosing import Document
from latsum.structure.document import PROSE, Kind

OUTLINE_FEATURES = 19
_LONGEST_NAME = 40  # characters


class Outline(NamedTuple):
    features: np.ndarray  # [sentences, OUTLINE_FEATURES]
    is_heading: np.ndarray

    @classmethod
    def of(cls, document: Document) -> "Outline":
        """Text with no structure is one paragraph."""
        count = len(document.sentences)
        kinds = np.array(document.kinds or [Kind.PARAGRAPH] * count, str)
        opens_block = np.diff(document.blocks or [0] * count, prepend=-1) != 0
        is_heading = kinds == Kind.HEADING
        columns = [
            is_heading,
            kinds == Kind.LIST_ITEM,
            kinds == Kind.TURN,
            ~is_heading & ~np.isin(kinds, list(PROSE)),
            1 / np.arange(count, 0, -1) ** 0.5,  # how near the end is
            *_in_blocks(opens_block),
            *_in_sections(is_heading, opens_block),
            *_speakers(document, opens_block & (kinds == Kind.TURN), kinds == Kind.TURN),
        ]
        return cls(np.stack(columns, axis=1, dtype=np.float32), is_heading)


def _runs(opens: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """For each sentence: its run's number, its place in that run, and the run's size."""
    starts = np.union1d(0, np.flatnonzero(opens))
    sizes = np.diff(starts, append=len(opens))
    numbers = np.repeat(np.arange(len(starts)), sizes)
    return numbers, np.arange(len(opens)) - starts[numbers], sizes[numbers]


def _in_blocks(opens_block: np.ndarray) -> Iterator[np.ndarray]:
    _, places, sizes = _runs(opens_block)
    has_blocks = np.full(len(places), opens_block.sum() > 1)
    yield has_blocks
    yield has_blocks * (places == 0)
    yield has_blocks * (places == sizes - 1)
    yield has_blocks * np.log(sizes.clip(1, 20)) / 2


def _in_sections(is_heading: np.ndarray, opens_block: np.ndarray) -> Iterator[np.ndarray]:
    """Headings that follow one another open one section."""
    opens = is_heading & ~np.append(False, is_heading[:-1])
    numbers, places, sizes = _runs(opens)
    has_sections = np.full(len(places), is_heading.any())
    after_headings = places - np.bincount(numbers, is_heading)[numbers]
    blocks = np.cumsum(opens_block & ~is_heading)
    block_in_section = blocks - (blocks - (opens_block & ~is_heading))[places == 0][numbers]
    yield has_sections
    yield has_sections * np.log1p(numbers.clip(0, 30)) / 2
    yield has_sections * (numbers == numbers.max(initial=0))
    yield has_sections * (after_headings == 0)
    yield has_sections * np.log1p(after_headings.clip(0, 50)) / 2
    yield has_sections * places / sizes
    yield has_sections * (block_in_section == 1)
    yield has_sections * np.log(sizes.clip(1, 100)) / 3


def _speakers(
    document: Document, opens_turn: np.ndarray, in_turn: np.ndarray
) -> Iterator[np.ndarray]:
    """Whoever opens a meeting, or talks the most, tends to chair it."""
    if not opens_turn.any():
        yield from (opens_turn, opens_turn)
        return
    names, name = [], ""
    for sentence, opens in zip(document.sentences, opens_turn, strict=True):
        name = sentence[:_LONGEST_NAME].partition(":")[0] if opens else name
        names.append(name)
    counts = Counter(names)
    yield in_turn * np.array([counts[name] / len(names) for name in names])
    yield in_turn * np.array([name == names[opens_turn.argmax()] for name in names])
