"""How much prose the reader of plain text loses, and how much else it takes for prose.

python -m benchmarks.structure TABLE...

Each table has a column `document` of Markdown. A full CommonMark parse gives each block's true
kind. The blocks are then written as plain text too, with no marks, in three layouts.
"""

import textwrap
import time
from collections import Counter
from collections.abc import Callable, Iterator
from itertools import zip_longest
from pathlib import Path

import click
import numpy as np
import pandas as pd
from markdown_it import MarkdownIt
from markdown_it.tree import SyntaxTreeNode

from latsum.structure.document import Kind
from latsum.structure.plain import read_text

Labelled = tuple[Kind, str]
_PARSER = MarkdownIt("commonmark").enable("table")
_COUNTED = (Kind.HEADING, Kind.CODE, Kind.TABLE)


def words_of(node: SyntaxTreeNode) -> str:
    leaves = (leaf for leaf in node.walk() if not leaf.children and leaf.type != "html_inline")
    return " ".join("".join(leaf.content or " " for leaf in leaves).split())


def true_blocks(node: SyntaxTreeNode) -> Iterator[Labelled]:
    for child in node.children:
        if child.type == "heading":
            yield Kind.HEADING, words_of(child)
        elif child.type in ("fence", "code_block"):
            yield Kind.CODE, child.content.strip("\n")
        elif child.type == "table":
            rows = [list(map(words_of, row.children)) for row in child.walk() if row.type == "tr"]
            widths = [max(map(len, column)) + 3 for column in zip_longest(*rows, fillvalue="")]
            yield Kind.TABLE, "\n".join("".join(map(str.ljust, row, widths)) for row in rows)
        elif child.type == "paragraph":
            is_item = node.type == "list_item" and child is node.children[0]
            yield Kind.LIST_ITEM if is_item else Kind.PARAGRAPH, words_of(child)
        else:
            yield from true_blocks(child)


def written(kind: Kind, text: str, width: int, after_prose: str) -> str:
    if kind in (Kind.CODE, Kind.TABLE):
        return textwrap.indent(text, "    " * (kind is Kind.CODE)) + "\n\n"
    if kind is Kind.LIST_ITEM:
        text = textwrap.fill(text, width, initial_indent="- ", subsequent_indent="  ")
    elif kind is Kind.PARAGRAPH:
        text = textwrap.fill(text, width)
    return text + after_prose


LAYOUTS: dict[str, Callable[[Kind, str], str]] = {
    "wrapped at 72": lambda kind, text: written(kind, text, 72, "\n\n"),
    "a paragraph a line": lambda kind, text: written(kind, text, 10**6, "\n\n"),
    "and no blank lines": lambda kind, text: written(kind, text, 10**6, "\n"),
}


def tally(blocks: list[Labelled], counts: Counter[tuple[str, bool]]) -> None:
    """By letters, but a heading counts once. Only prose that ends in a full stop is surely so."""
    text = "".join(piece for _, piece in blocks)
    is_prose = np.zeros(len(text), bool)
    for block in read_text(text).blocks:
        is_prose[block.start : block.end] = block.kind.is_prose
    letters, start = np.fromiter(map(str.isalnum, text), bool), 0
    for kind, piece in blocks:
        own = is_prose[start : start + len(piece)][letters[start : start + len(piece)]]
        start += len(piece)
        if kind is Kind.HEADING:
            counts[kind, bool(own.any())] += 1
            continue
        names = ["prose", *["sentences"] * piece.rstrip().endswith(".")]
        for name in names if kind.is_prose else [kind]:
            counts.update({(name, True): int(own.sum()), (name, False): int((~own).sum())})


@click.command(help=__doc__)
@click.argument("tables", nargs=-1, type=click.Path(exists=True, path_type=Path))
def main(tables: tuple[Path, ...]) -> None:
    for table in tables:
        texts = list(pd.read_parquet(table)["document"])
        started = time.process_time()
        for text in texts:
            read_text(text)
        rate = sum(map(len, texts)) / (time.process_time() - started) / 1e6
        click.echo(f"{table}: {len(texts)} documents, {rate:.1f} million characters a CPU second")
        documents = [list(true_blocks(SyntaxTreeNode(_PARSER.parse(text)))) for text in texts]
        for name, layout in LAYOUTS.items():
            counts = Counter[tuple[str, bool]]()
            for blocks in documents:
                tally([(kind, layout(kind, text)) for kind, text in blocks if text], counts)
            shares = (
                f"{kind} {counts[kind, kind not in _COUNTED] / total:.2%}"
                for kind in ("prose", "sentences", *_COUNTED)
                if (total := counts[kind, True] + counts[kind, False])
            )
            click.echo(f"  {name:20} right: {', '.join(shares)}")


if __name__ == "__main__":
    main()
