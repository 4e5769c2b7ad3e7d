import pytest
import torch

from latsum.errors import LatsumError
from latsum.models.extractive.ranker import LabelLikelihood
from latsum.models.nn.batches import Documents, Ragged
from latsum.models.nn.training import train
from tests.models.tasks import keyword_documents


@pytest.fixture
def objective(make_extractor, vocabulary):
    texts, places = keyword_documents(96, seed=1)
    labels = Ragged("b")
    for text, place in zip(texts, places, strict=True):
        labels.append([index == place for index in range(len(text))])
    documents = Documents(vocabulary, 11, texts)
    return LabelLikelihood(make_extractor(), documents, labels, lambda: {"validation_score": 0.0})


@pytest.mark.parametrize("optimizer", ["adam", "adagrad", "muon", "sgd"])
@pytest.mark.parametrize("lr", [20.0, 1e4, 1e30])
def test_a_huge_rate_is_an_error_that_names_it(objective, make_schedule, tmp_path, optimizer, lr):
    schedule = make_schedule(optimizer=optimizer, lr=lr, epochs=2)
    with pytest.raises(LatsumError, match="diverged") as raised:
        train(objective, schedule, 1, tmp_path / "checkpoint.pt")
    assert f"`lr`, is {lr:g};" in str(raised.value)


def test_the_weights_give_it_away_where_there_is_no_loss_to_watch(
    objective, make_schedule, tmp_path
):
    objective.loss = lambda batch: (LabelLikelihood.loss(objective, batch)[0], {"reward": 0.0})
    with pytest.raises(LatsumError, match="weights grew"):
        train(objective, make_schedule(lr=10.0), 1, tmp_path / "checkpoint.pt")


def test_a_bold_rate_and_large_word_vectors_are_no_divergence(objective, make_schedule, tmp_path):
    with torch.no_grad():
        objective.module.sentence_encoder.embedding.table.weight.normal_(std=500)
    curve = train(objective, make_schedule(lr=0.1, epochs=3), 1, tmp_path / "checkpoint.pt")
    assert curve[-1]["loss"] < curve[1]["loss"]
