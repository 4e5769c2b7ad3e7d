import numpy as np
import pytest

from latsum.errors import LatsumError
from latsum.measures import catalogue
from latsum.measures.catalogue import choose
from latsum.measures.measure import mean_with_interval


def test_a_name_may_have_a_model():
    chosen = choose(["BERTScore: my/model:3", "repetition", "repetition"])
    assert chosen == [("bertscore", "my/model:3"), ("repetition", "")]


@pytest.mark.parametrize(
    ("metrics", "message"),
    [
        (["bleu"], "Choose from bertscore, entailment, repetition"),
        (["repetition:gpt2"], "uses no model"),
        (["entailment:a", "entailment:b"], "with 2 models"),
    ],
)
def test_bad_names(metrics, message):
    with pytest.raises(LatsumError, match=message):
        choose(metrics)


@pytest.mark.parametrize("name", ["bertscore", "entailment"])
def test_a_missing_extra_is_named(name, monkeypatch):
    monkeypatch.setattr(catalogue, "find_spec", lambda library: None)
    with pytest.raises(LatsumError, match=rf'pip install "\.\[{name}\]"'):
        choose([name])[0].load("en")


def test_the_interval_is_near_that_of_the_normal_curve():
    values = np.random.default_rng(1).normal(50, 10, 400)
    figures = mean_with_interval(np.append(values, np.nan))
    half = 1.96 * values.std() / 20
    assert figures["mean"] == round(values.mean(), 3)
    expected = [values.mean() - half, values.mean() + half]
    assert [figures["low"], figures["high"]] == pytest.approx(expected, abs=0.1)
