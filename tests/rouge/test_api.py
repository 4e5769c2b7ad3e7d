import random
import re
import subprocess
import sys
import unicodedata
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import latsum
from latsum.rouge.engines import score

WORDS = ["the", "cat", "cats", "went", "go", "running", "ran", "on", "a", "mat", ".\n", "5", "café"]


def texts(seed, count):
    draw = random.Random(seed)
    return [" ".join(draw.choices(WORDS, k=draw.randrange(15))) for _ in range(count)]


@pytest.mark.parametrize("threads", [1, 3, 100])
def test_a_batch_has_the_scripts_scores_on_any_number_of_threads(threads):
    summaries, groups = texts(0, 20), [texts(row, 1 + row % 2) for row in range(1, 21)]
    references = [group if len(group) > 1 else group[0] for group in groups]
    found = latsum.score_batch(
        pd.Series(summaries), iter(references), literal=True, threads=threads
    )
    np.testing.assert_equal(found, score(summaries, groups, "perl").columns())


def test_a_pair_by_hand():
    scores = latsum.score_pair("Two cats went home.", "A cat goes to the old home.")
    assert (scores["rouge1_precision"], scores["rouge1_recall"]) == (75, 42.857)
    assert latsum.score_pair("Häuser", "Haus", language="de")["rouge1_f"] == 100
    assert latsum.score_batch([], [], threads=2)["rouge2_f"].shape == (0,)


@pytest.mark.parametrize(
    ("summaries", "references", "options", "message"),
    [
        ("a b", "a b", {}, "For one summary, use score_pair"),
        (pd.DataFrame({"a": ["x"]}), ["x"], {}, "not a DataFrame"),
        (["a", "b"], ["a"], {}, "2 rows but references for 1"),
        (["a", None], ["a", "b"], {}, "Row 2 holds a NoneType"),
        (["a"], [float("nan")], {}, "Row 1 holds a float"),
        (["a"], [[]], {}, "Row 1 has no reference"),
        (["a"], ["a"], {"threads": 0}, "Give 1 or more"),
        (["a"], ["a"], {"threads": "2"}, "Give 1 or more"),
        (["a"], ["a"], {"language": "th"}, "without spaces"),
        (["a"], ["a"], {"language": ["en"]}, "Give a code"),
        (["a"], ["a"], {"literal": "no"}, "True or False"),
        (None, ["a"], {}, "not a NoneType"),
        ({"a", "b"}, ["a", "b"], {}, "not a set"),
        (np.array("a"), ["a"], {}, "not a ndarray"),
        (["ปั๊มเสีย"], ["แมวนอนหลับ"], {}, "such as Thai"),
    ],
)
def test_bad_input_is_named(summaries, references, options, message):
    with pytest.raises(latsum.LatsumError, match=message):
        latsum.score_batch(summaries, references, **options)


def nfd(text):
    return unicodedata.normalize("NFD", text)


@pytest.mark.parametrize(
    ("summary", "reference", "right", "literal"),
    [
        ("Насос сломался 5 мая.", "Кошка спала 5 часов.", 25, 100),
        ("تعطلت المضخة", "تعطلت المضخة", 100, 0),
        ("Bär fällt", "Bür füllt", 0, 100),
        ("펌프가 5일 고장났다", "펌프가 5시에 멈췄다", 33.333, 100),
        ("水泵坏了5次。", "水泵停了5天。", 66.667, 100),
        ("The café shut.", nfd("The café shut."), 100, 66.667),
        ("Un été très chaud.", nfd("Un été très chaud."), 100, 54.545),
        ("The ﬁrst ﬂoor", "The first floor", 100, 33.333),
        ("Ｔｈｅ ５ pumps", "The 5 pumps", 100, 50),
        ("The 1½ m² seal™", "The 1 m seal", 100, 100),
    ],
)
def test_letters_of_any_script_and_spelling(summary, reference, right, literal):
    assert latsum.score_pair(summary, reference)["rouge1_f"] == right
    official = score([summary], [[reference]], "perl").columns()["rouge1_f"]
    assert latsum.score_pair(summary, reference, literal=True)["rouge1_f"] == official == literal


def test_a_blank_reference_gives_nan_and_is_named(caplog):
    found = latsum.score_batch(["a b", "a b", "", "a b"], ["<q>", "a b", "a", ["a b", " "]])
    np.testing.assert_equal(found["rouge1_f"], [np.nan, 100, 0, 100])
    assert "In 1 of 4 rows (1), the reference is blank" in caplog.text
    assert np.isnan(latsum.score_pair("a", "")["rouge1_f"])


@pytest.mark.parametrize(
    "layout",
    [
        "{} {}",
        "{}<q>{}",
        "<t> {} </t> <t> {} </t>",
        "{}<n>{}",
        "<S>{}</S><S>{}</S>",
        "{} <S_SEP> {}",
        "{}\\n{}",
    ],
)
@pytest.mark.parametrize(
    "sentences",
    [
        ("Rain closed the road.", "Dr. Vale fixed the bridge."),
        ("rain closed the road .", "u.s. crews fixed the bridge ."),
        ("Am 3. Mai fiel die Pumpe aus.", "Die Ursache war z. B. ein Ventil."),
        ("水泵周一坏了。", "工人换了密封圈。"),
    ],
)
def test_any_layout_scores_as_a_sentence_a_line(layout, sentences):
    def scores(layout):
        return latsum.score_pair(layout.format(*sentences), layout.format(*sentences[::-1]))

    assert scores(layout) == scores("{}\n{}")
    assert scores(layout)["rougeL_f"] == 100


def test_the_manuals_example_runs_without_torch():
    page = (Path(__file__).parents[2] / "docs/score.md").read_text()
    (example,) = re.findall(r"```python\n(.*?)```", page, re.S)
    check = "import sys; assert 'torch' not in sys.modules; print(one['rouge1_f'], *rewards)"
    output = subprocess.check_output([sys.executable, "-c", example + check], text=True)
    assert output.split() == ["92.308", "0.8", "0.0"]
