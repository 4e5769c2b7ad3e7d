import math
from itertools import product

import numpy as np
import pytest
import torch

from latsum.models.nn.training import train
from latsum.models.paper import reward
from latsum.models.paper.compress import PairLikelihood, Pairs, Place, rewrite
from latsum.text.vocabulary import START, UNKNOWN

CPU = torch.device("cpu")


@torch.no_grad()
def log_likelihood(model, source, target):
    encoded = model.encode(model.sources([source]).batch(np.array([0]), CPU))
    return model.log_likelihoods(encoded, model.targets([target]).batch(np.array([0]), CPU)).item()


def score_matrix(model, sentences, highlights):
    return next(reward.score_matrices(model, [(sentences, highlights)]))


@pytest.mark.parametrize("keeps_place", [True, False])
@pytest.mark.parametrize("rows", [1, 7, 25, 1000])
def test_the_score_matrices_are_equation_4_for_each_pair(
    make_compressor, monkeypatch, rows, keeps_place
):
    monkeypatch.setattr(reward, "FEWEST_ROWS", rows)
    monkeypatch.setattr(reward, "DOCUMENTS_AT_ONCE", 2)
    monkeypatch.setitem(reward.MAX_LOGITS, "cpu", 1)
    monkeypatch.setitem(reward.BUCKET_SENTENCES, "cpu", 4)
    model = make_compressor(keeps_place=keeps_place)
    documents = [
        (
            ["a b zebra c", "h", "d e f g a b c", "zebra yak", "key a"],
            ["a zebra", "h g f e", "yak"],
        ),
        (["c"], ["c d"]),
        (["yak yak b", "e f"], ["b", "yak e"]),
    ]
    matrices = reward.score_matrices(model, documents)
    for (sentences, highlights), matrix in zip(documents, matrices, strict=True):
        expected = [
            [math.exp(log_likelihood(model, s, h) / (len(h.split()) + 1)) for h in highlights]
            for s in sentences
        ]
        np.testing.assert_allclose(matrix, expected, rtol=1e-4)


@pytest.mark.parametrize("copying", [True, False])
def test_the_next_words_probabilities_sum_to_one(make_compressor, vocabulary, copying):
    model = make_compressor(copying=copying)
    source = model.encode(model.sources(["a h zebra a"]).batch(np.array([0]), CPU))
    # "zebra" stands for the words outside the vocabulary, whose share the unknown word holds.
    words = [word for word in range(len(vocabulary)) if word != UNKNOWN] + vocabulary.encode(
        "zebra"
    )
    batches = model.targets([""]).batch(np.zeros(len(words), int), CPU)
    first_words = batches._replace(words=torch.tensor(words)[:, None])
    rows = source.select(torch.zeros(len(words), dtype=torch.long))
    assert model.log_likelihoods(rows, first_words).exp().sum().item() == pytest.approx(1, abs=1e-5)


def test_a_name_is_likelier_after_a_sentence_that_holds_it(make_compressor):
    holding, lacking = score_matrix(make_compressor(), ["a zebra", "a yak"], ["zebra"])[:, 0]
    assert holding > 2 * lacking


@pytest.mark.parametrize("seed", range(3))
def test_a_wide_beam_finds_the_likeliest_rewrite(make_compressor, seed):
    torch.manual_seed(seed)
    model = make_compressor(output_words=8 + 1, max_target_words=2)
    with torch.no_grad():
        for weights in model.parameters():
            weights *= 4
    candidates = [
        " ".join(words) for size in (1, 2) for words in product([*"abcdefgh", "key"], repeat=size)
    ]
    sentences = ["a b c a", "h", "g key"]
    scores = score_matrix(model, sentences, candidates)
    scores[1, 9:] = 0  # none may be longer than its source
    best = scores.argmax(axis=1)
    assert rewrite(model, sentences, beam_size=100, min_words=1) == [candidates[i] for i in best]


def test_attention_is_drawn_past_the_last_word_and_away_from_those_written():
    energies = Place()(torch.tensor([10, 11, 12, 10, 13]), torch.tensor([START, 11, 99, 10]))
    assert energies.tolist() == [
        [4, 2, 1, 0, 0],
        [0, -3, 4, 2, 1],
        [0, -3, 0, 0, 0],
        [-3, 4 - 3, 2, 1 - 3, 4],
    ]


@pytest.mark.parametrize("min_words", [1, 3, 50])
def test_a_rewrite_is_never_empty_nor_longer_than_its_source(make_compressor, min_words):
    sentences = ["a", "zebra b", "a b c d", "a b c d e f g h"]
    rewritten = rewrite(make_compressor(), sentences, beam_size=3, min_words=min_words)
    for text, longest in zip(rewritten, [1, 2, 4, 6], strict=True):
        assert min(min_words, longest) <= len(text.split()) <= longest


def marked_pairs(count, seed):
    """The target is the name that follows `key`, and then `a`. No name is in the vocabulary."""
    random = np.random.default_rng(seed)
    sources, targets = [], []
    for _ in range(count):
        names = [f"name{number}" for number in random.choice(10_000, 5, replace=False)]
        place = random.integers(5)
        sources.append(" ".join([*names[:place], "key", *names[place:]]))
        targets.append(f"{names[place]} a")
    return sources, targets


def test_it_learns_to_copy_and_to_generate(make_compressor, make_schedule, device, tmp_path):
    model = make_compressor(hidden_size=16).to(device)
    training, held_out = marked_pairs(600, seed=1), marked_pairs(50, seed=2)
    pairs = [Pairs(model.sources(s), model.targets(t)) for s, t in (training, held_out)]
    curve = train(PairLikelihood(model, *pairs), make_schedule(epochs=3), 1, tmp_path / "c.pt")
    assert curve[-1]["validation_loss"] < 0.1
    assert rewrite(model, held_out[0], beam_size=3, min_words=1) == held_out[1]
