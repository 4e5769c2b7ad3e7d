"""Several corpora as one. Each is a subfolder, and its name opens the ids of its documents."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from latsum.corpus.folders import Columns
from latsum.corpus.layouts import find_layout
from latsum.corpus.records import SPLITS, Example
from latsum.corpus.sources import Corpus, Draw
from latsum.errors import LatsumError


def mixed_source(folder: Path, columns: Columns, encoding: str, draw: Draw) -> Corpus:
    """Each corpus keeps the splits that it has, and draws those that it lacks."""
    inner = sorted(folder.glob("[!.]*/")) if folder.is_dir() else []
    if not inner:
        raise LatsumError(f"{folder} holds no corpora. Give each one a subfolder of its own.")
    corpora = {path.name: find_layout(path).source(columns, encoding, folder) for path in inner}

    def examples() -> Iterator[Example]:
        for name, corpus in corpora.items():
            for example in corpus.examples():
                split = draw.split(example, corpus.given)
                yield replace(example, id=f"{name}/{example.id}", split=split)

    return Corpus(str(folder), examples, frozenset(SPLITS))
