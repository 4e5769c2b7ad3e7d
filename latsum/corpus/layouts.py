"""Tell from its names what a file or a folder of documents holds."""

import logging
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from latsum.corpus.documents.files import is_document
from latsum.corpus.folders import Columns, table_source
from latsum.corpus.formats.parallel import is_parallel, pair_of, parallel_source
from latsum.corpus.formats.stories import is_archive, is_story, list_files, story_source
from latsum.corpus.formats.tables import TABLE_SUFFIXES, is_table
from latsum.corpus.records import SPLITS
from latsum.corpus.sources import Corpus
from latsum.corpus.splits import SplitFile, file_split
from latsum.errors import LatsumError

logger = logging.getLogger(__name__)

_EXPECTED = (
    f"Give a table ({', '.join(TABLE_SUFFIXES)}), .source and .target files, "
    "an archive of .story files, or a folder of any of these."
)


@dataclass(frozen=True)
class Layout:
    path: Path
    kind: Literal["tables", "parallel", "stories"]
    files: list[SplitFile]  # the tables, or the `.source` files

    def source(self, columns: Columns, encoding: str, watched: Path | None = None) -> Corpus:
        if self.kind == "tables":
            return table_source(str(self.path), self.files, columns, encoding, watched)
        if self.kind == "parallel":
            return parallel_source(str(self.path), self.files, encoding)
        return story_source(self.path, encoding)


def find_layout(path: Path) -> Layout:
    if not path.exists():
        raise LatsumError(f"{path} does not exist.")
    files = list_files(path) if path.is_dir() else [path]
    if path.is_dir() and any(map(is_story, (file.relative_to(path) for file in files))):
        return Layout(path, "stories", [])
    if sources := {pair_of(file)[0] for file in files if is_parallel(file)}:
        return Layout(path, "parallel", _with_splits(sorted(sources), path))
    if tables := [file for file in files if is_table(file)]:
        return Layout(path, "tables", _with_splits(tables, path))
    if any(map(is_archive, files)):
        return Layout(path, "stories", [])
    if any(map(is_document, files)):
        raise LatsumError(
            f"{path} holds no table of summaries. To train on documents, give a table with a "
            "column of their files' names (--file-column) and a column of summaries."
        )
    raise LatsumError(f"{path} is not a corpus that latsum reads. {_EXPECTED}")


def _with_splits(paths: list[Path], root: Path) -> list[SplitFile]:
    """The files that are named after a split, training ones first; if none is, all of them."""
    if not root.is_dir():
        return [SplitFile(paths[0], paths[0].name, None)]
    names = [path.relative_to(root) for path in paths]
    files = [SplitFile(root / name, name.as_posix(), file_split(name)) for name in names]
    named = [file for split in SPLITS for file in files if file.split == split]
    if named and (others := [file.name for file in files if file.split is None]):
        logger.warning("Not read, since their names give no split: %s.", ", ".join(others))

    chosen, by_stem = named or files, dict[Path, SplitFile]()
    for file in chosen:
        if (first := by_stem.setdefault(file.path.with_suffix(""), file)) != file:
            raise LatsumError(
                f"{root} has both {first.name} and {file.name}, which may be the same rows twice. "
                "Move one away, or rename it."
            )
    return chosen
