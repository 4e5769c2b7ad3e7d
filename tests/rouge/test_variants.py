"""ROUGE-SU4 and the length limits, against the unmodified script."""

import random

import numpy as np
import pandas as pd
import pytest

from latsum.errors import LatsumError
from latsum.rouge import fast_variants
from latsum.rouge.engines import score
from latsum.rouge.variants import Variant
from tests.rouge.random_text import ODD, WORDS, table


def assert_same_digits(summaries, references, variant):
    ours, official = (score(summaries, references, e, "en", variant) for e in ("fast", "perl"))
    np.testing.assert_array_equal(ours.per_document, official.per_document)
    np.testing.assert_array_equal(ours.average, official.average)
    np.testing.assert_array_equal(ours.interval, official.interval)
    return official


@pytest.mark.parametrize(
    "variant",
    [
        Variant(True),
        Variant(True, limit_words=7),
        Variant(True, limit_bytes=30),
        Variant(limit_words=1),
        Variant(limit_bytes=4),
    ],
    ids=lambda variant: " ".join(variant.flags),
)
def test_random_text(variant):
    summaries, references = table(random.Random(0), 60, words=2 * WORDS + ODD + [" "] * 3)
    assert assert_same_digits(summaries, references, variant).average[0].all()


def test_su4_by_hand():
    # Each has 5 + 5 + 4 + 3 + 2 + 1 pairs, and 6 words before its last. They share `a`, `b` and
    # `a b`, and `b g`; in the summary, five words lie between `a` and `g`, which is one too many.
    scores = score(["a b c d e f g"], [["a b g w x y z"]], "fast", "en", Variant(su4=True))
    assert scores.report()["rougeSU4"]["recall"] == round(100 * 4 / 26, 3)
    assert "-2 4 -u|" in scores.signature


def test_a_limit_cuts_the_references_too_and_gives_recall_an_interval():
    report = score(["a b x"], [["a c\nb"]], "fast", "en", Variant(limit_words=2)).report()
    assert set(report["rouge1"].values()) == {50}
    assert {"recall_low", "recall_high"} < report["rouge1"].keys()


def test_a_cut_within_a_letter_drops_that_letter():
    scores = score(["да нет"], [["да не"]], "fast", "und", Variant(limit_bytes=10))
    assert scores.report()["rouge2"]["f"] == 100
    assert "flags:-b 10|" in scores.signature


def test_batches_do_not_change_scores(monkeypatch):
    arguments = *table(random.Random(0), 20), "en", Variant(True, limit_bytes=30)
    whole = fast_variants.score_documents(*arguments)
    monkeypatch.setattr(fast_variants, "BATCH_SIZE", 7)
    np.testing.assert_array_equal(fast_variants.score_documents(*arguments), whole)


@pytest.mark.parametrize("limits", [(0, None), (None, -1), (2.5, None), (True, None), (5, 75)])
def test_bad_limits(limits):
    with pytest.raises(LatsumError, match="limit in"):
        Variant(False, *limits)


def test_rouge_score_has_no_variants():
    with pytest.raises(LatsumError, match="fast or perl"):
        score(["a"], [["a"]], "rouge-score", "en", Variant(su4=True))


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(20))
def test_random_limits(seed):
    rng = random.Random(seed)
    limit = (
        {"limit_words": rng.randint(1, 40)} if seed % 2 else {"limit_bytes": rng.randint(1, 150)}
    )
    assert_same_digits(*table(rng, 100, 25, 2 * WORDS + ODD), Variant(True, **limit))


@pytest.mark.slow
@pytest.mark.parametrize(
    "limit", [{}, {"limit_words": 50}, {"limit_bytes": 75}, {"limit_bytes": 275}]
)
def test_news(cnndm, limit):
    outputs = pd.read_parquet(cnndm / "pointer-coverage-outputs.parquet")[::20]
    references = [[text] for text in outputs["reference"]]
    assert_same_digits(outputs["summary"].tolist(), references, Variant(True, **limit))
