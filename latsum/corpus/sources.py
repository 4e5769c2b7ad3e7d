"""A corpus in any layout, and how its documents reach a split or are skipped."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import zip_longest
from typing import NamedTuple

from latsum.corpus.break_marks import marks_as_breaks
from latsum.corpus.limits import check_document
from latsum.corpus.records import SPLITS, Example, Record, Skipped, Split, is_blank, without_blanks
from latsum.corpus.splits import hashed_split
from latsum.errors import LatsumError

_HELD_OUT: tuple[Split, ...] = ("validation", "test")
_COPY_OF = {split: f"copy of a {split} document" for split in _HELD_OUT}


@dataclass(frozen=True)
class Corpus:
    name: str  # for messages
    examples: Callable[[], Iterator[Example]]  # each call reads it again
    given: frozenset[Split]  # the splits that its own files or rows name
    empty_split_fix: str = "Each split needs a row with both a document and a summary."
    is_official: bool = False  # a published split stays whole, or scores could not be compared


@dataclass(frozen=True)
class Draw:
    """How a validation or test split that is not given is drawn from the training documents."""

    validation_share: float
    test_share: float
    seed: int

    def split(self, example: Example, given: frozenset[Split]) -> Split:
        if example.split in _HELD_OUT or given.issuperset(_HELD_OUT):
            return example.split or "train"
        return hashed_split(
            example.document,
            validation_share=0 if "validation" in given else self.validation_share,
            test_share=0 if "test" in given else self.test_share,
            seed=self.seed,
        )


class Overlap(NamedTuple):
    """A document, and an earlier copy of it that the corpus gives another split."""

    split: Split
    id: str
    other_split: Split
    other_id: str


@dataclass(slots=True)
class _Place:
    id: str
    split: Split
    is_held_out: bool  # by the corpus itself, so that it may not move
    reason_to_skip: str | None


@dataclass(frozen=True)
class SplitCorpus:
    """Iterating streams every row, kept or skipped."""

    source: Corpus
    places: list[_Place]
    overlaps: list[Overlap]

    def __iter__(self) -> Iterator[Record | Skipped]:
        for example, place in zip_longest(self.source.examples(), self.places):
            if example is None or place is None or example.id != place.id:
                raise LatsumError(f"{self.source.name} changed while it was read. Run again.")
            if place.reason_to_skip:
                yield Skipped(place.split, example.id, example.file, place.reason_to_skip)
                continue
            references = _references(example)
            yield Record(
                place.split,
                example.id,
                example.document,
                references,
                example.is_sentence_list,
                example.blocks,
            )


def read_corpus(source: Corpus, draw: Draw) -> SplitCorpus:
    """Read the corpus once to give each row its split, with no document's copies in two.

    A repeated id or an empty split is refused here, before any row is streamed.
    """
    from latsum.corpus.copies import CopyFinder

    places, finder = [], CopyFinder()
    for example in _checked(source.examples()):
        split, reason = draw.split(example, source.given), reason_to_skip(example)
        places.append(_Place(example.id, split, example.split in _HELD_OUT, reason))
        if not reason:
            finder.add(example.document, " ".join(example.references))

    groups: dict[int, list[_Place]] = {}
    usable = (place for place in places if not place.reason_to_skip)
    for place, original in zip(usable, finder.originals(), strict=True):
        groups.setdefault(original, []).append(place)
    overlaps: list[Overlap] = []
    for copies in groups.values():
        _keep_in_one_split(copies, source.is_official)
        overlaps += _overlaps(copies)
    _refuse_an_empty_split(source, places, len(groups))
    return SplitCorpus(source, places, overlaps)


def without_copies(examples: Sequence[Example]) -> list[Example]:
    """Those whose own draw decides their split: the earliest of each document's copies."""
    from latsum.corpus.copies import CopyFinder

    finder = CopyFinder()
    for example in examples:
        finder.add(example.document, " ".join(example.references))
    return [examples[number] for number in sorted(set(finder.originals()))]


def given_splits(splits: Iterable[Split | None]) -> frozenset[Split]:
    return frozenset(split for split in splits if split)


def reason_to_skip(example: Example) -> str | None:
    if example.exclusion:
        return example.exclusion
    if is_blank(example.document):
        return "blank document"
    return None if _references(example) else "blank summary"


def _references(example: Example) -> list[str]:
    """Those that are not blank, with a line break wherever they mark a sentence's end."""
    return list(filter(None, (without_blanks(marks_as_breaks(t)) for t in example.references)))


def _checked(examples: Iterable[Example]) -> Iterator[Example]:
    seen: dict[str, str] = {}
    for example in examples:
        if example.id in seen:
            raise LatsumError(
                f"The id {example.id!r} appears twice: in {seen[example.id]}, and in "
                f"{example.place}. Give each document its own id, across all splits, or use no ids "
                "(--id-column '', or download.id_column: null)."
            )
        seen[example.id] = example.place
        for text in (example.document, *example.references):
            check_document(text, example.place)
        yield example


def _keep_in_one_split(copies: Sequence[_Place], is_official: bool) -> None:
    held_out = {place.split for place in copies if place.is_held_out}
    if not held_out:
        for place in copies:  # the earliest decides, so that a new copy moves no old row
            place.split = copies[0].split
    elif not is_official:
        keeper = max(held_out, key=SPLITS.index)
        for place in copies:
            if not place.is_held_out:
                place.split = "train"
            if place.split != keeper:
                place.reason_to_skip = _COPY_OF[keeper]


def _overlaps(copies: Iterable[_Place]) -> Iterator[Overlap]:
    first_ids: dict[Split, str] = {}
    for place in copies:
        first_ids.setdefault(place.split, place.id)
        if other := next((split for split in first_ids if split != place.split), None):
            yield Overlap(place.split, place.id, other, first_ids[other])


def _refuse_an_empty_split(source: Corpus, places: Sequence[_Place], different: int) -> None:
    kept = Counter(place.split for place in places if not place.reason_to_skip)
    if not (empty := [split for split in SPLITS if not kept[split]]):
        return
    if any(p.split in empty and p.reason_to_skip in _COPY_OF.values() for p in places):
        fix = (
            "Its documents are copies of another split's, which would flatter the scores. "
            "Give each split documents of its own, or give no splits and have them drawn."
        )
    elif source.given.intersection(empty):
        fix = source.empty_split_fix
    elif source.given and "train" not in source.given:
        fix = f"It names only the split {' and '.join(sorted(source.given))}. Add training data."
    else:
        fix = (
            "Train, validation and test each need a document of their own, and a useful model "
            "needs hundreds. Add documents, or change download.seed or the shares."
        )
        if different < kept.total():
            fix = f"Copies and near-copies count as one, which leaves {different:,}. {fix}"
    raise LatsumError(
        f"{source.name} has no usable {' or '.join(empty)} document ({len(places):,} read, "
        f"{len(places) - kept.total():,} skipped). {fix}"
    )
