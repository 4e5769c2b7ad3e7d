import random
import re
import subprocess
import sys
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
    found = latsum.score_batch(pd.Series(summaries), iter(references), threads=threads)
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
        (["a"], ["a"], {"language": "zh"}, "without spaces"),
    ],
)
def test_bad_input_is_named(summaries, references, options, message):
    with pytest.raises(latsum.LatsumError, match=message):
        latsum.score_batch(summaries, references, **options)


def test_the_manuals_example_runs_without_torch():
    page = (Path(__file__).parents[2] / "docs/score.md").read_text()
    (example,) = re.findall(r"```python\n(.*?)```", page, re.S)
    check = "import sys; assert 'torch' not in sys.modules; print(one['rouge1_f'], *rewards)"
    output = subprocess.check_output([sys.executable, "-c", example + check], text=True)
    assert output.split() == ["92.308", "0.8", "0.0"]
