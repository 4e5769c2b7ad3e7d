import random
from itertools import combinations

import pytest

from latsum.rouge.fast import score_documents
from latsum.rouge.oracle.candidates import best_candidates
from latsum.rouge.scores import MEASURES
from tests.rouge import naive

WORDS = ["the", "cat", "cats", "sat", "on", "a", "mat", "dog", "ran", "running", "far", ","]


def lines(draw, count):
    return [" ".join(draw.choices(WORDS, k=draw.randint(1, 8))) for _ in range(count)]


def rewards(sentences, subsets, references):
    """Each subset is written out and scored as any summary is."""
    summaries = ["\n".join(sentences[pick] for pick in picks) for picks in subsets]
    scores = score_documents(summaries, [references] * len(subsets))
    return scores[:, :, 2].mean(axis=1).tolist()


@pytest.mark.parametrize("seed", range(40))
def test_candidates_match_brute_force(seed):
    draw = random.Random(seed)
    sentences, pool = lines(draw, draw.randint(2, 12)), draw.randint(4, 10)
    # The slow reference takes a text for one sentence, so only a whole pool meets several.
    height = 3 if len(sentences) <= pool else 1
    references = ["\n".join(lines(draw, height)) for _ in range(draw.randint(1, 2))]
    alone = [naive.mean_f(sentence, references, MEASURES) for sentence in sentences]
    best = sorted(sorted(range(len(sentences)), key=lambda index: -alone[index])[:pool])
    subsets = [picks for size in (2, 3, 4) for picks in combinations(best, size)]
    expected = dict(zip(subsets, rewards(sentences, subsets, references), strict=True))

    found = best_candidates(sentences, references, pool=pool, sizes=range(2, 5), keep=15)
    top = sorted(expected.values(), reverse=True)[:15]
    assert [reward for _, reward in found] == pytest.approx(top, abs=2e-5)
    assert [expected[picks] for picks, _ in found] == pytest.approx(top, abs=2e-5)
    assert len({picks for picks, _ in found}) == len(found)


def test_a_lone_sentence_is_its_own_candidate():
    found = best_candidates(["the cat sat"], ["the cat"], pool=10, sizes=range(2, 5), keep=5)
    assert found == [((0,), pytest.approx((4 / 5 + 2 / 3 + 4 / 5) / 3))]
