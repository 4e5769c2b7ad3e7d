import math
import tracemalloc
from collections import Counter

import numpy as np
import pytest

from latsum.models.extractive.centrality import lexrank, textrank
from tests.texts import random_sentences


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
