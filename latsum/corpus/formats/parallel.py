"""Parallel text files: line n of `x.source` is a document, and line n of `x.target` its summary."""

from collections.abc import Iterator, Sequence
from itertools import zip_longest
from pathlib import Path, PurePath

from latsum.corpus.formats.decoding import open_text
from latsum.corpus.limits import MAX_CHARACTERS, too_long
from latsum.corpus.records import Example
from latsum.corpus.sources import Corpus, given_splits
from latsum.corpus.splits import SplitFile
from latsum.errors import LatsumError

_SUFFIXES = (".source", ".target")


def is_parallel(path: PurePath) -> bool:
    return path.suffix.lower() in _SUFFIXES


def pair_of(path: Path) -> list[Path]:
    """The `.source` and the `.target` file, given either."""
    beside = {p.suffix.lower(): p for p in path.parent.iterdir() if p.stem == path.stem}
    if absent := [suffix for suffix in _SUFFIXES if suffix not in beside]:
        raise LatsumError(f"{path} has no {path.stem}{absent[0]} beside it.")
    return [beside[suffix] for suffix in _SUFFIXES]


def parallel_source(name: str, files: Sequence[SplitFile], encoding: str) -> Corpus:
    def examples() -> Iterator[Example]:
        for file in files:
            for number, (document, summary) in read_parallel_lines(pair_of(file.path), encoding):
                place, id = f"{file.path}, line {number}", f"{file.name}:{number}"
                yield Example(place, file.name, file.split, id, document, [summary])

    return Corpus(name, examples, given_splits(file.split for file in files))


def read_parallel_lines(paths: Sequence[Path], encoding: str) -> Iterator[tuple[int, list[str]]]:
    """Each line's number, with its text in every file. One that is blank in all is left out."""
    for number, lines in enumerate(zip_longest(*(_lines(path, encoding) for path in paths)), 1):
        if not any(line and line.strip() for line in lines):
            continue
        if None in lines:
            counts = ", ".join(f"{p} has {sum(1 for _ in _lines(p, encoding)):,}" for p in paths)
            raise LatsumError(
                f"The files differ in their number of lines: {counts}. "
                "Each needs one line for each document, and a blank line for an empty summary."
            )
        yield number, list(lines)


def _lines(path: Path, encoding: str) -> Iterator[str]:
    with open_text(path, encoding) as file:
        for number, line in enumerate(iter(lambda: file.readline(MAX_CHARACTERS + 1), ""), 1):
            if len(text := line.removesuffix("\n")) > MAX_CHARACTERS:
                raise too_long(f"{path}, line {number}")
            yield text
