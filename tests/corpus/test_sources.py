from dataclasses import replace

import pytest

from latsum.corpus.records import Example, Record, Skipped
from latsum.corpus.sources import Corpus, Draw, given_splits, read_corpus
from latsum.corpus.splits import hashed_split
from latsum.errors import LatsumError
from tests.corpus.made_up import prose

DRAW = Draw(0.15, 0.15, seed=1)
TEXTS = [prose(seed, 40) for seed in range(110)]


def corpus(rows):
    examples = [
        Example(f"line {n}", "t.csv", split, str(n), text, [f"Summary {n}"])
        for n, (split, text) in enumerate(rows)
    ]
    return Corpus("t.csv", lambda: iter(examples), given_splits(split for split, _ in rows))


def updated(text):
    return f"Updated 4 May. {text}"


def outcomes(source):
    return [getattr(row, "reason", row.split) for row in read_corpus(source, DRAW)]


def test_a_near_copy_follows_its_original_which_keeps_the_split_of_its_own_hash():
    hashed = [hashed_split(t, validation_share=0.15, test_share=0.15, seed=1) for t in TEXTS]
    source = corpus([(None, text) for text in TEXTS + list(map(updated, TEXTS))])
    assert outcomes(source) == hashed * 2
    assert read_corpus(source, DRAW).overlaps == []


GIVEN = [
    ("train", TEXTS[0]),
    ("train", TEXTS[1]),
    ("train", updated(TEXTS[2])),
    ("train", updated(TEXTS[0])),
    ("validation", TEXTS[2]),
    ("validation", TEXTS[3].upper()),
    ("test", TEXTS[1]),
    ("test", TEXTS[3]),
    ("test", updated(TEXTS[3])),
]
OVERLAPS = [
    ("test", "6", "train", "1"),
    ("validation", "4", "train", "2"),
    ("test", "7", "validation", "5"),
    ("test", "8", "validation", "5"),
]


def test_what_given_splits_share_stays_only_in_the_later_one():
    read = read_corpus(corpus(GIVEN), DRAW)
    assert [row for row in read if isinstance(row, Skipped)] == [
        Skipped("train", "1", "t.csv", "copy of a test document"),
        Skipped("train", "2", "t.csv", "copy of a validation document"),
        Skipped("validation", "5", "t.csv", "copy of a test document"),
    ]
    assert [row.id for row in read if isinstance(row, Record)] == list("034678")
    assert read.overlaps == OVERLAPS


def test_an_official_split_stays_whole_and_its_overlaps_are_listed():
    source = replace(corpus(GIVEN), is_official=True)
    assert outcomes(source) == [split for split, _ in GIVEN]
    assert read_corpus(source, DRAW).overlaps == OVERLAPS


def test_no_copy_of_a_given_test_document_is_drawn_for_validation():
    rows = [("train", text) for text in TEXTS] + [("test", updated(text)) for text in TEXTS[:50]]
    found = outcomes(corpus(rows))
    assert set(found[:50]) == {"copy of a test document"}
    assert set(found[50:110]) == {"train", "validation"}


def test_a_split_that_copies_leave_empty_is_refused_with_the_cause():
    with pytest.raises(LatsumError, match=r"no usable validation .* copies of another split's"):
        outcomes(corpus([("train", TEXTS[0]), ("validation", TEXTS[1]), ("test", TEXTS[1])]))
    with pytest.raises(LatsumError, match="count as one, which leaves 1"):
        outcomes(corpus([(None, f"Day {day}. {TEXTS[0]}") for day in range(10)]))


def test_a_corpus_that_changes_between_its_two_readings_is_refused():
    examples = list(corpus(GIVEN).examples())
    read = read_corpus(replace(corpus(GIVEN), examples=lambda: iter(examples)), DRAW)
    examples.pop(0)
    with pytest.raises(LatsumError, match="changed while it was read"):
        list(read)
