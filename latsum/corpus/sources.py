"""A corpus in any layout, and how its documents reach a split or are skipped."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass

from latsum.corpus.limits import check_document
from latsum.corpus.records import SPLITS, Example, Record, Skipped, Split, is_blank, without_blanks
from latsum.corpus.splits import hashed_split
from latsum.errors import LatsumError


@dataclass(frozen=True)
class Corpus:
    name: str  # for messages
    examples: Callable[[], Iterator[Example]]  # each call reads it again
    given: frozenset[Split]  # the splits that its own files or rows name
    empty_split_fix: str = "Each split needs a row with both a document and a summary."


@dataclass(frozen=True)
class Draw:
    """How a validation or test split that is not given is drawn from the training documents."""

    validation_share: float
    test_share: float
    seed: int

    def split(self, example: Example, given: frozenset[Split]) -> Split:
        if example.split in ("validation", "test") or given >= {"validation", "test"}:
            return example.split or "train"
        return hashed_split(
            example.document,
            validation_share=0 if "validation" in given else self.validation_share,
            test_share=0 if "test" in given else self.test_share,
            seed=self.seed,
        )


def read_corpus(source: Corpus, draw: Draw) -> Iterator[Record | Skipped]:
    """Stream every document, refusing a repeated id and, at the end, an empty split."""
    places: dict[str, str] = {}
    kept = dict.fromkeys(SPLITS, 0)
    for example in source.examples():
        if example.id in places:
            raise LatsumError(
                f"The id {example.id!r} appears twice: in {places[example.id]}, and in "
                f"{example.place}. Give each document its own id, across all splits, or use no ids "
                "(--id-column '', or download.id_column: null)."
            )
        places[example.id] = example.place
        for text in (example.document, *example.references):
            check_document(text, example.place)
        row = _keep_or_skip(example, draw.split(example, source.given))
        kept[row.split] += isinstance(row, Record)
        yield row

    if empty := [split for split in SPLITS if not kept[split]]:
        raise LatsumError(
            f"{source.name} has no usable {' or '.join(empty)} document ({len(places):,} read, "
            f"{len(places) - sum(kept.values()):,} skipped). {_fix(source, empty)}"
        )


def given_splits(splits: Iterable[Split | None]) -> frozenset[Split]:
    return frozenset(split for split in splits if split)


def reason_to_skip(example: Example) -> str | None:
    if example.exclusion:
        return example.exclusion
    if is_blank(example.document):
        return "blank document"
    return "blank summary" if all(map(is_blank, example.references)) else None


def _keep_or_skip(example: Example, split: Split) -> Record | Skipped:
    if reason := reason_to_skip(example):
        return Skipped(split, example.id, example.file, reason)
    references = [without_blanks(text) for text in example.references if not is_blank(text)]
    return Record(split, example.id, example.document, references, example.is_sentence_list)


def _fix(source: Corpus, empty: list[Split]) -> str:
    if source.given.intersection(empty):
        return source.empty_split_fix
    if source.given and "train" not in source.given:
        return f"It names only the split {' and '.join(sorted(source.given))}. Add training data."
    return (
        "Train, validation and test each need a document of their own, and a useful model needs "
        "hundreds. Add documents, or change download.seed or the shares."
    )
