import json
import random

import numpy as np
import pytest

from latsum.corpus.formats.list_cells import as_list
from latsum.errors import LatsumError

PIECES = ["a", " ", "'", '"', "\\", "\n", "\t", "[", "]", ",", "é", "🙂", "\x00", "...", "None"]
SPELLINGS = {
    "list": str,
    "json": json.dumps,
    "array": lambda texts: str(np.array(texts, object)),
    "numpy's strings": lambda texts: str(list(np.array(texts))),
}


@pytest.mark.parametrize("spelling", SPELLINGS)
def test_any_list_of_texts_comes_back(spelling):
    rng = random.Random(0)
    for _ in range(200):
        texts = ["".join(rng.choices(PIECES, k=20)) + "." for _ in range(rng.randrange(5))]
        assert as_list(SPELLINGS[spelling](texts), "here") == texts


def test_lists_of_sentences_and_nulls_come_back():
    arrays = np.array([np.array(["a", "b"], object), np.array(["c"], object)], object)
    assert as_list(str(arrays), "here") == [["a", "b"], ["c"]]
    assert as_list(str([None, "a", float("nan")]), "here") == [None, "a", None]


@pytest.mark.parametrize(
    "text", ["[1] The mill [2]", "['Tis true] he said", '["No," he said.]', "('a')", "[nanny]"]
)
def test_prose_in_brackets_stays_prose(text):
    assert as_list(text, "here") == text


def test_a_list_that_numpy_shortened_is_refused_by_name():
    with pytest.raises(LatsumError, match=r"line 2: .* cut short"):
        as_list(str(np.array(["a"] * 2000, object)), "line 2")
