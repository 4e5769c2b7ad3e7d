import random

import pytest

from latsum.errors import LatsumError
from latsum.rouge.fast import score_documents
from latsum.rouge.oracle.greedy import OracleSummary, greedy_oracle
from tests.rouge.naive import mean_f
from tests.rouge.random_text import WORDS, sentence, text

BOTH = ["rouge1", "rouge2"]


def in_order(sentences, picks):
    return "\n".join(sentences[i] for i in sorted(picks))


def naive_oracle(sentences, references, measures, limit):
    picks, gains = [], []
    while len(picks) != limit:
        trials = {
            i: mean_f(in_order(sentences, [*picks, i]), references, measures) - sum(gains)
            for i in range(len(sentences))
            if i not in picks
        }
        if max(trials.values(), default=0) <= 0:
            break
        picks.append(max(trials, key=trials.get))
        gains.append(trials[picks[-1]])
    return picks, gains


def random_documents(count):
    rng, documents, references = random.Random(0), [], []
    for _ in range(count):
        words = [*WORDS[: rng.randint(3, len(WORDS))], "..."]
        documents.append([sentence(rng, 4, words) for _ in range(rng.randint(0, 9))])
        references.append([text(rng, 7, words) for _ in range(rng.randint(1, 3))])
    return documents, references


@pytest.mark.parametrize("limit", [None, 2])
@pytest.mark.parametrize("measures", [["rouge1"], ["rouge2"], BOTH])
def test_against_a_naive_oracle(measures, limit):
    documents, references = random_documents(120)
    summaries = greedy_oracle(documents, references, measures, limit)
    for sentences, group, summary in zip(documents, references, summaries, strict=True):
        picks, gains = naive_oracle(sentences, group, measures, limit)
        assert summary.picks == picks
        assert summary.gains == pytest.approx(gains)


def test_gains_add_up_to_the_official_score():
    documents, references = random_documents(200)
    summaries = greedy_oracle(documents, references, BOTH, None)
    texts = [in_order(d, summary.picks) for d, summary in zip(documents, summaries, strict=True)]
    official = score_documents(texts, references)[:, :2, 2].mean(axis=1)
    assert [sum(summary.gains) for summary in summaries] == pytest.approx(official, abs=2e-5)


def test_bigrams_cross_sentences_in_document_order():
    forward, backward = greedy_oracle([["c", "a b"], ["a b", "c"]], [["c a b"]] * 2, BOTH, None)
    assert (forward.picks, sum(forward.gains)) == ([1, 0], pytest.approx(1))
    assert (backward.picks, sum(backward.gains)) == ([0, 1], pytest.approx(0.75))


def test_a_doubled_sentence_is_labelled_once():
    seal = "Crews found a cracked seal."
    document = ["The pump failed on Monday.", seal, seal, "A new seal arrived on Tuesday."]
    assert greedy_oracle([document], [[seal]], BOTH, None) == [OracleSummary([1], [1.0])]


def test_no_overlap_gives_no_picks():
    documents, references = [["The pump failed."], ["..."], []], [["Cats sleep."], ["..."], ["a"]]
    assert greedy_oracle(documents, references, BOTH, 3) == [OracleSummary([], [])] * 3
    assert greedy_oracle([], [], BOTH, 3) == []


def test_a_very_long_document():
    document = [f"w{i} x{i} y{i}" for i in range(50_000)]
    [summary] = greedy_oracle([document], [[f"{document[7]}\n{document[-1]}"]], BOTH, None)
    assert summary.picks == [7, 49_999]


@pytest.mark.parametrize(
    ("documents", "measures", "limit", "message"),
    [
        ([["a"]], [], None, "Choose from rouge1, rouge2"),
        ([["a"]], ["rougeL"], None, "Choose from rouge1, rouge2"),
        ([["a"]], BOTH, 0, "max_sentences is 0"),
        (["a"], BOTH, None, "one string"),
        ([["a"], ["b"]], BOTH, None, "2 rows but references for 1"),
    ],
)
def test_bad_arguments(documents, measures, limit, message):
    with pytest.raises(LatsumError, match=message):
        greedy_oracle(documents, [["a"]], measures, limit)
