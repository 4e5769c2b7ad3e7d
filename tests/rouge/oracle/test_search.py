import random
from itertools import combinations

import pytest

from latsum.rouge.oracle import search
from latsum.rouge.oracle.search import SearchTooLargeError, best_extracts
from tests.rouge.naive import mean_f
from tests.rouge.random_text import WORDS, sentence, text


def objective(sentences, picks, references):
    return mean_f("\n".join(sentences[i] for i in picks), references, ["rouge1", "rouge2"])


def brute_force(sentences, references, limit):
    sizes = range(min(limit or len(sentences), len(sentences)) + 1)
    subsets = (picks for size in sizes for picks in combinations(range(len(sentences)), size))
    return max(objective(sentences, picks, references) for picks in subsets)


def random_documents(count, most_sentences):
    """Short sentences of few words, so that bigrams across sentences often decide."""
    rng, documents, references = random.Random(1), [], []
    for _ in range(count):
        words, longest = [*WORDS[: rng.randint(3, len(WORDS))], "..."], rng.randint(1, 5)
        size = rng.randint(0, most_sentences)
        documents.append([sentence(rng, longest, words) for _ in range(size)])
        references.append([text(rng, 5, words) for _ in range(rng.randint(1, 3))])
    return documents, references


@pytest.mark.parametrize("limit", [None, 1, 3])
@pytest.mark.parametrize("count", [60, pytest.param(1000, marks=pytest.mark.slow)])
def test_against_brute_force(count, limit, monkeypatch):
    documents, references = random_documents(count, 7)
    greedy, beam, exact = (
        list(best_extracts(documents, references, method, limit))
        for method in ("greedy", "beam", "exact")
    )
    # With the beam no wider than greedy, the exact search must find each better set itself.
    monkeypatch.setattr(search, "BEAM_WIDTH", 1)
    unaided = list(best_extracts(documents, references, "exact", limit))
    for sentences, group, *extracts in zip(
        documents, references, greedy, beam, exact, unaided, strict=True
    ):
        scores = [objective(sentences, extract.picks, group) for extract in extracts]
        assert scores[0] <= scores[1] <= scores[2]
        assert scores[2] == scores[3] == brute_force(sentences, group, limit)
        assert [extract.score for extract in extracts] == pytest.approx(scores)
        for picks, _ in extracts:
            assert picks == sorted(set(picks))[:limit]


def test_the_exact_search_agrees_with_a_beam_that_drops_nothing(monkeypatch):
    documents, references = random_documents(250, 11)
    monkeypatch.setattr(search, "BEAM_WIDTH", 1)
    exact = [extract.score for extract in best_extracts(documents, references, "exact", 2)]
    greedy = [extract.score for extract in best_extracts(documents, references, "greedy", 2)]
    monkeypatch.setattr(search, "BEAM_WIDTH", 1000)
    beam = [extract.score for extract in best_extracts(documents, references, "beam", 2)]
    assert exact == pytest.approx(beam)
    assert greedy != pytest.approx(beam)


@pytest.mark.parametrize("method", ["beam", "exact"])
def test_a_wider_search_escapes_a_tempting_first_pick(method):
    document, reference = ["b c d e x", "a b c", "d e f"], "a b c d e f"
    assert next(best_extracts([document], [[reference]], "greedy", None)).score < 0.8
    assert list(best_extracts([document], [[reference]], method, None)) == [([1, 2], 1)]


def test_a_search_that_is_too_large_is_refused(monkeypatch):
    monkeypatch.setattr(search, "EXACT_BUDGET", 500_000)
    rng, words = random.Random(0), [f"w{i}" for i in range(60)]
    document = [" ".join(rng.choices(words, k=6)) for _ in range(200)]
    references = [[" ".join(rng.choices(words, k=80))]]
    with pytest.raises(SearchTooLargeError):
        next(best_extracts([document], references, "exact", None))
    assert len(next(best_extracts([document], references, "exact", 2)).picks) == 2
