from itertools import product

import numpy as np
import pytest
import torch

from latsum.models.batches import Documents
from latsum.models.latent import ExpectedReward
from latsum.models.reward import ScoreMatrices
from latsum.models.training import train
from tests.models.tasks import accuracy, keyword_documents

RECIPES = [{"baseline": "learned", "samples": 1}, {"baseline": "other_samples", "samples": 4}]
TEXTS = [["a b", "c", "d e f"], ["g", "h a"]]
SCORES = [[[0.9, 0.1], [0.0, 0.1], [0.2, 0.7]], [[0.1], [0.8]]]
ALPHA = 0.3


def naive_reward(scores, labels):
    chosen = [row for row, label in zip(scores, labels, strict=True) if label]
    if not chosen:
        return 0
    precision = np.mean([max(row) for row in chosen])
    recall = np.mean([max(column) for column in zip(*chosen, strict=True)])
    return ALPHA * precision + (1 - ALPHA) * recall


def enumerated_reward(model, documents, row):
    """E[R], over every labelling of one document."""
    encoded, _ = model.encode(documents.batch(np.array([row]), torch.device("cpu")))
    total = 0
    for labels in product([0, 1], repeat=len(TEXTS[row])):
        states = model.decode(encoded, torch.tensor([labels], dtype=torch.float))
        steps = model.output(states[0]).softmax(dim=-1)[range(len(labels)), labels]
        total += steps.prod() * naive_reward(SCORES[row], labels)
    return total


def gradient(loss, model):
    return torch.cat([part.flatten() for part in torch.autograd.grad(loss, [*model.parameters()])])


@pytest.mark.parametrize("recipe", RECIPES)
def test_the_sampled_gradient_is_the_enumerated_one(make_extractor, vocabulary, recipe):
    model, documents = make_extractor(), Documents(vocabulary, 11, TEXTS)
    with torch.no_grad():
        for weights in model.parameters():
            weights *= 3  # so that the sentences, and the labels fed back, matter
    expected = sum(enumerated_reward(model, documents, row) for row in (0, 1)) / 2
    exact = gradient(-expected, model)

    objective = ExpectedReward(model, documents, ScoreMatrices(SCORES), dict, alpha=ALPHA, **recipe)
    with torch.no_grad():  # whatever the baseline says, it must leave the mean alone
        objective.regression.weight.normal_(std=0.1)
        objective.regression.bias.fill_(0.4)
    loss, measures = objective.loss(np.tile([0, 1], 12_000 // recipe["samples"]))
    assert measures["reward"] == pytest.approx(expected.item(), abs=0.008)
    assert (gradient(loss, model) - exact).norm() < 0.06 * exact.norm()


def test_the_learned_baseline_comes_to_predict_the_reward(make_extractor, vocabulary):
    model, documents = make_extractor(), Documents(vocabulary, 11, TEXTS)
    objective = ExpectedReward(
        model, documents, ScoreMatrices(SCORES), dict, alpha=ALPHA, samples=200, baseline="learned"
    )
    optimizer = torch.optim.SGD(objective.regression.parameters(), lr=0.1)
    for _ in range(60):
        optimizer.zero_grad()
        objective.loss(np.array([0]))[0].backward()
        optimizer.step()
    encoded, _ = model.encode(documents.batch(np.array([0]), torch.device("cpu")))
    first_step = objective.regression(model.decode(encoded, torch.zeros(1, 3)))[0, 0]
    assert first_step.item() == pytest.approx(
        enumerated_reward(model, documents, 0).item(), abs=0.04
    )


@pytest.mark.parametrize("recipe", RECIPES)
def test_rewards_alone_teach_it_to_find_a_keyword(
    make_extractor, make_schedule, vocabulary, device, recipe, tmp_path
):
    model = make_extractor().to(device)
    texts, _ = keyword_documents(800, seed=1)
    scores = ScoreMatrices([[float("key" in sentence)] for sentence in text] for text in texts)
    held_out, answers = keyword_documents(100, seed=2)
    encoded = Documents(vocabulary, 11, held_out)

    def validate():
        return {"validation_score": accuracy(model, encoded, answers)}

    assert validate()["validation_score"] < 0.5
    documents = Documents(vocabulary, 11, texts)
    objective = ExpectedReward(model, documents, scores, validate, alpha=0.9, **recipe)
    curve = train(objective, make_schedule(epochs=4, lr=0.01), 1, tmp_path / "checkpoint.pt")
    assert validate()["validation_score"] > 0.9
    assert curve[-1]["reward"] > curve[0]["reward"] + 0.4
    assert curve[-1]["entropy"] < curve[0]["entropy"] / 2
    assert curve[-1]["summary_sentences"] == pytest.approx(1, abs=0.3)
