"""Documents that appear in two splits, where a model is scored on what it has seen."""

import hashlib
from typing import NamedTuple

from latsum.corpus.records import Record, Split


class Overlap(NamedTuple):
    split: Split
    id: str
    other_split: Split
    other_id: str


class Overlaps:
    """Texts are the same if they differ only in spacing and letter case."""

    def __init__(self) -> None:
        self.found: list[Overlap] = []
        self._first_ids: dict[bytes, dict[Split, str]] = {}

    def add(self, record: Record) -> None:
        text = "".join(record.document.casefold().split())
        digest = hashlib.blake2b(text.encode(), digest_size=16).digest()
        first_ids = self._first_ids.setdefault(digest, {})
        first_ids.setdefault(record.split, record.id)
        if other := next((split for split in first_ids if split != record.split), None):
            self.found.append(Overlap(record.split, record.id, other, first_ids[other]))

    def describe(self) -> str:
        first = self.found[0]
        count = "1 document is" if len(self.found) == 1 else f"{len(self.found):,} documents are"
        return (
            f"{count} also in another split, which may flatter the scores. The first is "
            f"{first.id!r} in {first.split}, the same as {first.other_id!r} in {first.other_split}."
        )
