import math
import tracemalloc
from collections import Counter
from pathlib import Path

import numpy as np
import pytest

from latsum.errors import LatsumError
from latsum.models.extractive.centrality import lexrank, textrank
from latsum.models.extractive.choosers import load_chooser
from latsum.models.extractive.choosing import Document, Length, Ranker
from tests.summarize.texts import random_sentences


def cosine(a, b, everything):
    def vector(words):
        frequencies = Counter(word for sentence in everything for word in set(sentence))
        idf = {word: math.log((len(everything) + 1) / frequencies[word]) for word in words}
        return Counter({word: words.count(word) * idf[word] for word in words})

    a, b = vector(a), vector(b)
    return sum(a[word] * b[word] for word in a) / math.hypot(*a.values()) / math.hypot(*b.values())


def overlap(a, b, _):
    return len(set(a) & set(b)) / (math.log(max(2, len(a))) + math.log(max(2, len(b))))


@pytest.mark.parametrize("seed", range(6))
@pytest.mark.parametrize(("centrality", "similarity"), [(lexrank, cosine), (textrank, overlap)])
def test_centrality_solves_pagerank_on_the_full_matrix(centrality, similarity, seed):
    random = np.random.default_rng(seed)
    words = [[f"w{n}" for n in random.integers(40, size=random.integers(1, 30))] for _ in range(13)]
    words.append(["alone"])
    matrix = np.array([[0 if a is b else similarity(a, b, words) for b in words] for a in words])
    walk = matrix / matrix.sum(axis=0).clip(min=1e-99)
    expected = np.linalg.solve(np.eye(14) - 0.85 * walk, np.ones(14))
    found = centrality([" ".join(sentence) for sentence in words], "en")
    np.testing.assert_allclose(found, expected / expected.sum(), atol=1e-8)


@pytest.mark.parametrize("centrality", [lexrank, textrank])
def test_centrality_stems_in_the_given_language(centrality):
    sentences = ["es regnete", "pumpen", "pumpe dichtung", "dichtungen"]
    assert centrality(sentences, "de").argmax() == 2
    assert centrality(sentences, "en").tolist() == [0.25] * 4


@pytest.mark.parametrize("centrality", [lexrank, textrank])
def test_centrality_holds_no_matrix_of_pairs(centrality):
    sentences = random_sentences(4000, seed=0)
    centrality(sentences[:9], "en")  # loads the stemmer
    tracemalloc.start()
    centrality(sentences, "en")
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 4000**2


def test_trigram_blocking_takes_a_repeat_only_when_nothing_else_is_left():
    sentences = ["x y", "a b c d", "b c d e", "c d e f", "a b d c"]
    scores = [0, 4, 3, 2, 1]
    ranker = Ranker(lambda _: [np.array(scores)], trigram_blocking=True)
    document = Document(sentences, [1] * len(sentences), [True] * len(sentences))

    def picks(count):
        return ranker.choose([document], Length(count))[0].picks

    assert picks(2) == [1, 3]
    assert picks(4) == [0, 1, 3, 4]
    assert picks(9) == [0, 1, 2, 3, 4]


def test_an_extractor_takes_its_best_sentences_with_or_without_blocking(save_extractor):
    sentences = [sentence.lower() for sentence in random_sentences(9, seed=1)]
    sentences = [f"{sentence} at the plant" for sentence in sentences[:8]] + sentences[8:]
    folder, documents = save_extractor(), [Document.of(sentences, sentences)]
    (plain,) = load_chooser(folder).choose(documents, Length(sentences=2))
    (blocked,) = load_chooser(folder, trigram_blocking=True).choose(documents, Length(sentences=2))
    assert set(plain.picks) == set(plain.scores.argsort()[-2:])
    assert blocked.picks == [plain.scores[:8].argmax(), 8] != plain.picks


def test_a_lead_within_a_budget_is_one_run():
    document = Document(list("abcde"), [9, 2, 3, 4, 1], [True] * 5)
    assert load_chooser("lead3").choose([document], Length(words=6))[0].picks == [1, 2]
    assert load_chooser("lead4").choose([document], Length())[0].picks == [0, 1, 2, 3]


@pytest.mark.parametrize(
    ("name", "description", "message"),
    [
        ("lead0", "", "lead3, lexrank"),
        ("model", "", "Did you mean model/seed-1"),
        ("model/seed-1", "[]", "is damaged"),
        ("model/seed-1", '{"architecture": "extractor"}', "is damaged"),
        ("model/seed-1", '{"architecture": "compressor"}', "kind 'compressor'"),
    ],
)
def test_what_is_not_a_model_is_named(name, description, message):
    Path("model/seed-1").mkdir(parents=True)
    Path("model/seed-1/model.json").write_text(description)
    with pytest.raises(LatsumError, match=message):
        load_chooser(name)
