import random

import pytest

from latsum.measures.catalogue import choose
from latsum.measures.measure import Texts
from tests.rouge.random_text import text


def repetition(summaries, language="en"):
    [choice] = choose(["repetition"])
    texts = Texts([""] * len(summaries), summaries, [["x"]] * len(summaries))
    return choice.load(language).score(texts)["repetition"].tolist()


@pytest.mark.parametrize(
    ("summary", "share"),
    [
        ("The pump failed.\nThe pump failed!", 25),
        ("the pump failed . the pump failed .", 25),
        ("no no no no no no", 75),
        ("the pump failed and the pumps failed", 0),
        ("Насос сломался вчера. НАСОС сломался вчера.", 25),
        ("泵坏了。泵坏了。", 25),
        ("two words", 0),
        ("", 0),
    ],
)
def test_worked_examples(summary, share):
    assert repetition([summary]) == [share]


def test_turkish_capitals():
    assert repetition(["ISI çok arttı. ısı çok arttı."], "tr") == [25]


def test_against_a_search_of_the_earlier_text():
    rng = random.Random(0)
    summaries = [text(rng, words=["a", "b", "c"]) + " a b c" for _ in range(200)]
    expected = []
    for summary in summaries:
        letters = "".join(summary.split())
        seen = [letters[i : i + 3] in letters[: i + 2] for i in range(len(letters) - 2)]
        expected.append(100 * sum(seen) / len(seen))
    assert repetition(summaries) == pytest.approx(expected)
