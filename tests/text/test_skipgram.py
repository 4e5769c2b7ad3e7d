import random

import numpy as np
import pytest

from latsum.errors import LatsumError
from latsum.text.skipgram import train_vectors

TOPICS, TOPIC_SIZE = 5, 30


@pytest.fixture(scope="module")
def words():
    """Random spellings, so that character n-grams say nothing about a word's topic."""
    rng = random.Random(0)
    return ["".join(rng.choices("abcdefghijklmnopé", k=7)) for _ in range(TOPICS * TOPIC_SIZE)]


@pytest.fixture
def corpus(tmp_path, words):
    """15,000 words; each line draws from one topic."""
    rng = random.Random(1)
    topics = [words[i : i + TOPIC_SIZE] for i in range(0, len(words), TOPIC_SIZE)]
    lines = [" ".join(rng.choices(rng.choice(topics), k=30)) + "\n" for _ in range(500)]
    path = tmp_path / "my runs é" / "corpus.txt"
    path.parent.mkdir()
    path.write_text("".join(lines) + "rarity\n", encoding="utf-8")
    return path


def train(corpus, words, **changes):
    settings = {"dimension": 16, "epochs": 30, "min_count": 2, "subwords": False, "threads": 1}
    return train_vectors(corpus, words, **{**settings, "seed": 0, **changes})


@pytest.mark.parametrize(("subwords", "threads"), [(False, 1), (True, 2)])
def test_nearest_neighbours_share_a_topic(corpus, words, subwords, threads):
    vectors, found = train(corpus, words, subwords=subwords, threads=threads)
    assert vectors.shape == (len(words), 16)
    assert vectors.dtype == np.float32
    assert found.all()
    unit = vectors / np.linalg.norm(vectors, axis=1, keepdims=True)
    nearest = (unit @ unit.T - 2 * np.eye(len(words))).argmax(axis=1)
    topic = np.arange(len(words)) // TOPIC_SIZE
    assert (topic[nearest] == topic).mean() > 0.95  # chance is 0.2
    assert list(corpus.parent.iterdir()) == [corpus]


def test_rare_and_unseen_words_get_zeros(corpus, words):
    vectors, found = train(corpus, ["rarity", words[0], "unseen"], epochs=2)
    assert found.tolist() == [False, True, False]
    assert not vectors[[0, 2]].any()


def test_subwords_place_an_unseen_word_by_its_spelling(corpus, words):
    vectors, found = train(corpus, [*words, words[40] + "s"], subwords=True)
    assert found[-1]
    unit = vectors / np.linalg.norm(vectors, axis=1, keepdims=True)
    assert (unit[:-1] @ unit[-1]).argmax() // TOPIC_SIZE == 40 // TOPIC_SIZE


def test_a_seed_repeats_and_the_next_differs(corpus, words):
    first, again, other = (train(corpus, words, epochs=2, seed=seed)[0] for seed in (0, 0, 1))
    assert np.array_equal(first, again)
    assert not np.array_equal(first, other)


@pytest.mark.parametrize("text", ["", "a\nb\nc\nd\n"])
def test_no_frequent_word_is_an_error(tmp_path, text):
    (tmp_path / "few.txt").write_text(text)
    with pytest.raises(LatsumError, match=r"No word occurs 2 times in .*few\.txt.*min_count"):
        train(tmp_path / "few.txt", ["a"])


def test_a_failed_child_reports_its_cause(tmp_path):
    with pytest.raises(LatsumError, match=r"could not train on .*gone\.txt.*cannot be opened"):
        train(tmp_path / "gone.txt", ["a"])
    assert not list(tmp_path.iterdir())
