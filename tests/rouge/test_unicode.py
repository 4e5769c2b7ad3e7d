import random
import unicodedata

import numpy as np
import pytest

from latsum.rouge.engines import ENGINES, score
from latsum.rouge.fast import score_documents
from latsum.rouge.oracle.greedy import greedy_oracle
from latsum.rouge.oracle.pairs import best_sources
from latsum.rouge.terms import words
from tests.rouge.random_text import table


@pytest.mark.parametrize("engine", ENGINES)
def test_the_russian_pair(engine):
    scores = score(["Насос сломался 5 мая."], [["Кошка спала 5 часов."]], engine, "ru")
    assert scores.average[:, 2].tolist() == [0.25, 0, 0.25]
    assert "(not official)" in scores.signature
    assert "language:ru" in scores.signature
    assert "engine:perl" not in scores.signature


def test_another_language_needs_no_perl(monkeypatch):
    monkeypatch.setenv("PATH", "")
    assert score(["Häuser"], [["Haus"]], "perl", "de").average[0, 2] == 1


def test_only_the_words_differ_from_the_official_measure():
    """Words that no stemmer changes, spelt in Greek letters, score as the ASCII ones do."""
    vocabulary = ["b", "d", "k", "bd", "K", "5", "b-d", "...", "\t"]
    summaries, references = table(random.Random(0), 200, words=vocabulary)
    greek = str.maketrans("bdkK", "βδκΚ")
    translated = [[text.translate(greek) for text in group] for group in references]
    unicode = score_documents([text.translate(greek) for text in summaries], translated, "de")
    assert np.array_equal(unicode, score_documents(summaries, references))


@pytest.mark.parametrize(
    ("language", "text", "expected"),
    [
        ("en", "İstanbul's café \u212aelvin", "stanbul s caf elvin"),
        ("fr", unicodedata.normalize("NFD", "L’ÉTÉ_à 3,5"), "l été à 3 5"),
        ("de", "Stra\xadßen\u200bbahn", "straßen bahn"),
        ("hi", "हिन्दी, किताबें।", "हिन्दी किताबें"),
        ("tr", "IRMAK İzmir", "ırmak izmir"),
        ("hy", "Ինչո՞ւ", "ինչու"),
    ],
)
def test_words(language, text, expected):
    assert words(text, language) == expected.split()


def test_labels_and_pairs_use_the_language():
    document, summary = ["Кошка спала 5 часов.", "Насосы сломались."], "Насос сломался 5 мая."
    assert greedy_oracle([document], [[summary]], ["rouge1"], 1, "ru")[0].picks == [1]
    assert best_sources([document], [[summary]], ["rouge1"], "ru") == [[(1, pytest.approx(2 / 3))]]
