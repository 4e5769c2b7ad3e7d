from itertools import product

import numpy as np
import pytest
import torch

from latsum.models.nn.batches import Documents, Ragged
from latsum.models.nn.training import train
from latsum.models.paper.latent import ExpectedReward
from latsum.models.paper.reward import ScoreMatrices
from latsum.models.paper.settings import Reinforcement
from tests.models.tasks import accuracy, keyword_documents

RECIPES = [{"baseline": "learned", "samples": 1}, {"baseline": "other_samples", "samples": 4}]
TEXTS = [["a b", "c", "d e f"], ["g", "h a"]]
SCORES = [[[0.9, 0.1], [0.0, 0.1], [0.2, 0.7]], [[0.1], [0.8]]]
ALPHA = 0.3


def make_objective(model, documents, scores, labels=None, validate=None, **recipe):
    paper = {"alpha": ALPHA, "baseline": "learned", "standardize": False, "label_weight": 0.0}
    recipe = Reinforcement(**paper | recipe)
    if labels is None:
        labels = Ragged("b")
        for sentences in scores:
            labels.append([False] * len(sentences))
    return ExpectedReward(model, documents, ScoreMatrices(scores), labels, recipe, validate)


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

    objective = make_objective(model, documents, SCORES, **recipe)
    with torch.no_grad():  # whatever the baseline says, it must leave the mean alone
        objective.regression.weight.normal_(std=0.1)
        objective.regression.bias.fill_(0.4)
    loss, measures = objective.loss(objective.batch(np.tile([0, 1], 12_000 // recipe["samples"])))
    assert measures["reward"] == pytest.approx(expected.item(), abs=0.008)
    assert (gradient(loss, model) - exact).norm() < 0.06 * exact.norm()


def test_the_learned_baseline_comes_to_predict_the_reward(make_extractor, vocabulary):
    model, documents = make_extractor(), Documents(vocabulary, 11, TEXTS)
    objective = make_objective(model, documents, SCORES, samples=200)
    optimizer = torch.optim.SGD(objective.regression.parameters(), lr=0.1)
    for _ in range(60):
        optimizer.zero_grad()
        objective.loss(objective.batch(np.array([0])))[0].backward()
        optimizer.step()
    encoded, _ = model.encode(documents.batch(np.array([0]), torch.device("cpu")))
    first_step = objective.regression(model.decode(encoded, torch.zeros(1, 3)) / 7**0.5)[0, 0]
    assert first_step.item() == pytest.approx(
        enumerated_reward(model, documents, 0).item(), abs=0.04
    )


def test_standardized_rewards_give_one_gradient_at_any_scale(make_extractor, vocabulary):
    model, documents = make_extractor(), Documents(vocabulary, 11, TEXTS)

    def sampled(scale):
        scores = [SCORES[0], np.multiply(SCORES[1], scale)]
        objective = make_objective(model, documents, scores, standardize=True, **RECIPES[1])
        torch.manual_seed(1)
        return gradient(objective.loss(objective.batch(np.array([0, 1] * 5)))[0], model)

    assert sampled(1).norm() > 0.01
    torch.testing.assert_close(sampled(0.1), sampled(1), atol=1e-4, rtol=1e-3)


def test_where_nothing_earns_a_reward_only_the_labels_count(make_extractor, vocabulary):
    model, documents, labels = make_extractor(), Documents(vocabulary, 11, TEXTS), Ragged("b")
    labels.append([False, True, True])
    recipe = {**RECIPES[1], "standardize": True, "label_weight": 0.3}
    objective = make_objective(model, documents, [np.zeros((3, 2))], labels, **recipe)
    encoded, _ = model.encode(documents.batch(np.array([0]), torch.device("cpu")))
    logits = model.output(model.decode(encoded, torch.tensor([[0.0, 1, 1]])))[0]
    expected = torch.nn.functional.cross_entropy(logits, torch.tensor([0, 1, 1]), reduction="sum")
    assert objective.loss(objective.batch(np.array([0])))[0].item() == pytest.approx(
        0.3 * expected.item()
    )


@pytest.mark.parametrize("recipe", RECIPES)
def test_rewards_alone_teach_it_to_find_a_keyword(
    make_extractor, make_schedule, vocabulary, device, recipe, tmp_path
):
    model = make_extractor().to(device)
    with torch.no_grad():  # like EXTRACT, it starts out choosing few sentences
        model.output.bias.copy_(torch.tensor([1.0, -1.0]))
    texts, _ = keyword_documents(800, seed=1)
    scores = [[[float("key" in sentence)] for sentence in text] for text in texts]
    held_out, answers = keyword_documents(100, seed=2)
    encoded = Documents(vocabulary, 11, held_out)

    def validate():
        return {"validation_score": accuracy(model, encoded, answers)}

    assert validate()["validation_score"] < 0.5
    documents = Documents(vocabulary, 11, texts)
    objective = make_objective(model, documents, scores, validate=validate, alpha=1.0, **recipe)
    curve = train(objective, make_schedule(epochs=4, lr=0.01), 1, tmp_path / "checkpoint.pt")
    assert validate()["validation_score"] > 0.9
    assert curve[-1]["reward"] > curve[1]["reward"] + 0.4
    assert curve[-1]["entropy"] < curve[1]["entropy"] / 2
    assert curve[-1]["summary_sentences"] == pytest.approx(1, abs=0.3)


@pytest.mark.parametrize(("alpha", "collapses"), [(0.0, True), (1.0, False)])
def test_a_low_alpha_comes_to_choose_everything_and_is_stopped_by_name(
    make_extractor, make_schedule, vocabulary, tmp_path, caplog, alpha, collapses
):
    model = make_extractor()
    with torch.no_grad():
        model.output.bias.copy_(torch.tensor([0.8, -0.8]))
    texts, _ = keyword_documents(800, seed=1)
    # Each sentence explains a highlight of its own, so each raises the recall.
    scores = [np.diag([1.0 if "key" in each else 0.2 for each in text]) for text in texts]
    documents, held_out = (Documents(vocabulary, 11, each) for each in (texts, texts[:50]))

    def validate():  # how far apart it holds a document's sentences
        return {"validation_score": float(np.mean([*map(np.ptp, model.probabilities(held_out))]))}

    objective = make_objective(model, documents, scores, None, validate, alpha=alpha, **RECIPES[1])
    curve = train(objective, make_schedule(epochs=3, lr=0.01), 1, tmp_path / "checkpoint.pt")
    assert (curve[-1]["epoch"] < 3) == collapses
    assert (f"`alpha` is {alpha:g}" in caplog.text) == collapses


@pytest.mark.parametrize(
    ("sentences", "score", "advice"),
    [(9, 28, "higher one"), (0, 28, "lower `lr`"), (9, 31, None), (3, 20, None), (1, 20, None)],
)
def test_a_collapse_takes_both_an_odd_length_and_a_fall_from_the_best_score(
    make_extractor, vocabulary, sentences, score, advice
):
    objective = make_objective(
        make_extractor(), Documents(vocabulary, 11, TEXTS), SCORES, samples=1
    )
    curve = [
        {"validation_score": 25},
        {"summary_sentences": 3},
        {"summary_sentences": 4, "validation_score": 31},
        {"summary_sentences": sentences, "validation_score": score},
    ]
    found = objective.collapse(curve)
    assert advice in found if advice else found is None
