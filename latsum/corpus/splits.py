"""Ways to give a document its split when its table does not."""

import hashlib
import re
from collections.abc import Iterable
from pathlib import Path, PurePath

from latsum.corpus.decoding import open_text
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
_ARCHIVE_SUFFIX = re.compile(r"\.(tgz|tar\.gz|tar|zip)$")


def listed_splits(files: Iterable[Path]) -> dict[str, Split] | None:
    """Each story's split by id, if CNN/DailyMail's official URL lists are among the files."""
    lists = [path for path in files if path.name.lower() in _URL_LISTS]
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
