"""Ways to give a document its split: by a name, a list or a draw."""

import hashlib
import re
from collections.abc import Iterable
from pathlib import Path, PurePath
from typing import NamedTuple

from latsum.corpus.formats.decoding import open_text
from latsum.corpus.records import Split
from latsum.errors import LatsumError

_URL_LISTS: dict[str, Split] = {
    "all_train.txt": "train",
    "all_val.txt": "validation",
    "all_test.txt": "test",
}
_NAMES: dict[str, Split] = {
    "train": "train",
    "validation": "validation",
    "valid": "validation",
    "val": "validation",
    "dev": "validation",
    "test": "test",
}
_LONGER_NAMES: dict[str, Split] = {
    "training": "train",
    "development": "validation",
    "testing": "test",
}
_ARCHIVE_SUFFIX = re.compile(r"\.(tgz|tar\.gz|tar|zip)$")
_WORD = re.compile(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])")


class SplitFile(NamedTuple):
    path: Path
    name: str  # within the corpus
    split: Split | None


def is_url_list(path: PurePath) -> bool:
    return path.name.lower() in _URL_LISTS


def listed_splits(files: Iterable[Path]) -> dict[str, Split] | None:
    """Each story's split by id, if CNN/DailyMail's official URL lists are among the files."""
    lists = [path for path in files if is_url_list(path)]
    if not lists:
        return None
    if absent := sorted(_URL_LISTS.keys() - {path.name.lower() for path in lists}):
        raise LatsumError(
            f"{lists[0]} has no {' or '.join(absent)} with it. Give all three URL lists, or none."
        )
    splits: dict[str, Split] = {}
    for path in lists:
        split = _URL_LISTS[path.name.lower()]
        with open_text(path, "utf-8") as lines:
            for url in filter(None, map(str.strip, lines)):
                id = hashlib.sha1(url.encode(), usedforsecurity=False).hexdigest()
                if splits.setdefault(id, split) != split:
                    raise LatsumError(f"{path} lists {url}, which is in the {splits[id]} list too.")
    return splits


def split_called(name: str) -> Split | None:
    """The split that a cell or a word of a file's name means, such as `Dev` or `trainset`."""
    name = name.strip().lower().removesuffix("set").strip()
    return _NAMES.get(name) or _LONGER_NAMES.get(name)


def file_split(path: PurePath) -> Split | None:
    """The one split that is a word of the file's name, or else of the nearest folder's."""
    for name in (path.stem, *reversed(path.parts[:-1])):
        if len(splits := set(map(split_called, _WORD.findall(name))) - {None}) == 1:
            return splits.pop()
    return None


def named_split(path: PurePath) -> Split | None:
    """The split that the nearest enclosing folder or archive is named after, if any."""
    names = (_ARCHIVE_SUFFIX.sub("", part.lower()) for part in reversed(path.parts[:-1]))
    return next((_NAMES[name] for name in names if name in _NAMES), None)


def hashed_split(document: str, *, validation_share: float, test_share: float, seed: int) -> Split:
    """A split from the words alone, so copies stay together and no document moves another."""
    digest = hashlib.sha256(f"{seed} {' '.join(document.split())}".encode()).digest()
    draw = int.from_bytes(digest[:6]) / 2**48
    if draw < test_share:
        return "test"
    return "validation" if draw < test_share + validation_share else "train"
