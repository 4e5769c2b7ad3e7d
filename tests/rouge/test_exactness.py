"""The `fast` engine against the unmodified script."""

import random

import numpy as np
import pandas as pd
import pytest

from latsum.rouge import fast
from latsum.rouge.engines import score
from latsum.rouge.scores import MEASURES, five_decimals
from tests.rouge.random_text import ODD, WORDS, table

PUBLISHED = pytest.approx([39.53, 17.29, 36.39], abs=0.01)


def assert_same_digits(summaries, references):
    ours, official = (score(summaries, references, engine) for engine in ("fast", "perl"))
    np.testing.assert_array_equal(ours.per_document, official.per_document)
    np.testing.assert_array_equal(ours.average, official.average)
    np.testing.assert_array_equal(ours.interval, official.interval)
    return official


# From 10 rows on, the script's order of rows is not the numeric one.
@pytest.mark.parametrize("rows", [1, 2, 11, 120])
def test_random_text(rows):
    assert assert_same_digits(*table(random.Random(0), rows)).average.all()


def test_odd_characters():
    assert_same_digits(*table(random.Random(0), 150, words=WORDS + ODD))


def test_sentences_longer_than_a_machine_word():
    rng = random.Random(0)
    lengths = [63, 64, 65, 127, 128, 129, 200]
    references = [[" ".join(rng.choices(WORDS, k=length))] for length in lengths]
    summaries = [" ".join(rng.choices(WORDS, k=70)) + "\nthe pump" for _ in lengths]
    # A long stretch with no match makes a carry cross a whole block.
    references.append(["the pump " + "x " * 150 + "seal the pump"])
    summaries.append("pump seal the pump the")
    assert_same_digits(summaries, references)


def test_texts_without_tokens():
    texts = ["", "\n", "...", "pump", "\nthe pump\n\n-\nfailed\n"]
    groups = [[text] for text in texts] + [[text, "the pump"] for text in texts]
    assert_same_digits([text for text in texts for _ in groups], groups * len(texts))


def test_rounding_is_that_of_printf():
    values = np.concatenate([np.arange(1, 200_000, 2) / 200_000, np.arange(641) / 640])
    assert five_decimals(values).tolist() == [float(f"{value:.5f}") for value in values]


def test_batches_do_not_change_scores(monkeypatch):
    summaries, references = table(random.Random(0), 20)
    whole = fast.score_documents(summaries, references)
    monkeypatch.setattr(fast, "BATCH_SIZE", 7)
    np.testing.assert_array_equal(fast.score_documents(summaries, references), whole)


@pytest.mark.slow
def test_much_random_text():
    assert_same_digits(*table(random.Random(1), 3000, longest=25, words=WORDS + ODD))


@pytest.fixture
def pointer_coverage(cnndm):
    outputs = pd.read_parquet(cnndm / "pointer-coverage-outputs.parquet")
    return outputs["summary"].tolist(), [[text] for text in outputs["reference"]]


def test_published_scores(pointer_coverage):
    report = score(*pointer_coverage, "fast").report()
    assert [report[measure]["f"] for measure in MEASURES] == PUBLISHED


@pytest.mark.slow
def test_published_scores_with_the_script(pointer_coverage):
    report = assert_same_digits(*pointer_coverage).report()
    print(report)
    assert [report[measure]["f"] for measure in MEASURES] == PUBLISHED
