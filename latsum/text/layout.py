"""The stretches of a text that no sentence crosses."""

from collections.abc import Iterable

from latsum.structure.document import PROSE, Block
from latsum.structure.layout import line_blocks

Span = tuple[int, int]


def block_spans(text: str) -> list[Span]:
    """For a text that is split as it stands, with nothing left out."""
    return spans_of(line_blocks(text))


def spans_of(blocks: Iterable[Block]) -> list[Span]:
    spans: list[Span] = []
    is_open = False
    for block in blocks:
        is_prose = block.kind in PROSE
        spans.append((spans.pop()[0] if is_open and is_prose else block.start, block.end))
        is_open = is_prose and block.runs_on
    return spans
