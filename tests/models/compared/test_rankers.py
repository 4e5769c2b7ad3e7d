"""EXTRACT-CNN, SummaRuNNer and REFRESH."""

import json

import numpy as np
import pytest
import torch
from torch.nn import functional

from latsum import LatsumError, Summarizer
from latsum.models.compared.extract_cnn import ExtractCnn
from latsum.models.compared.refresh import Refresh, RewardedCandidates
from latsum.models.compared.summarunner import Encoded, SummaRuNNer
from latsum.models.extractive.ranker import LabelLikelihood
from latsum.models.extractive.sentence_encoders import ConvolutionEncoder
from latsum.models.nn.batches import Documents, Ragged
from latsum.models.nn.layers import WordEmbedding
from latsum.models.nn.training import train
from tests.models.tasks import accuracy, keyword_documents

KINDS = [ExtractCnn, SummaRuNNer, Refresh]
each_kind = pytest.mark.parametrize("kind", KINDS)


@pytest.fixture
def make(vocabulary):
    settings = {"embedding_size": 6, "hidden_size": 8, "max_words": 11}
    settings |= {"dropout": 0.0, "word_dropout": 0.0}
    return lambda kind: kind(vocabulary, kind.settings_type(**settings))


def encoded(model, documents):
    return Documents(model.vocabulary, 11, documents)


@each_kind
def test_it_learns_to_find_the_key_sentence(kind, make, make_schedule, device, tmp_path):
    model = make(kind).to(device)
    (documents, places), (unseen, answers) = keyword_documents(400, 1), keyword_documents(50, 2)

    def validate():
        return {"validation_score": accuracy(model, encoded(model, unseen), answers)}

    if kind is Refresh:
        # Only the rewards tell the two candidates apart.
        candidates = [([[place], [0 if place else 1]], [0.9, 0.1]) for place in places]
        objective = RewardedCandidates(model, encoded(model, documents), candidates, validate)
    else:
        labels = Ragged("b")
        for document, place in zip(documents, places, strict=True):
            labels.append([index == place for index in range(len(document))])
        objective = LabelLikelihood(model, encoded(model, documents), labels, validate)
    train(objective, make_schedule(epochs=3), 1, tmp_path / "checkpoint")
    assert validate()["validation_score"] >= 0.95


@each_kind
def test_a_documents_scores_do_not_depend_on_its_batch(kind, make):
    model, (documents, _) = make(kind).eval(), keyword_documents(9, 3)
    together = model.probabilities(encoded(model, documents))
    for document, scores in zip(documents, together, strict=True):
        assert model.probabilities(encoded(model, [document]))[0] == pytest.approx(scores, abs=1e-6)


@each_kind
def test_a_saved_model_summarizes(kind, make, tmp_path):
    model, sentences = (
        make(kind).eval(),
        ["Key a b c d.", "B c d e f.", "H g f e key.", "C a g e d."],
    )
    model.save(tmp_path)
    tokens = [sentence.lower().replace(".", " .") for sentence in sentences]
    best = sentences[model.probabilities(encoded(model, [tokens]))[0].argmax()]
    assert str(Summarizer.load(tmp_path)("\n\n".join(sentences), sentences=1)) == best


@pytest.mark.parametrize("name", ["os", "..cli", "__init__", "training", "abstract", ["refresh"]])
def test_a_model_file_can_name_only_a_kind_of_ranker(name, make, tmp_path):
    make(Refresh).save(tmp_path)
    file = tmp_path / "model.json"
    file.write_text(json.dumps(json.loads(file.read_text()) | {"architecture": name}))
    with pytest.raises(LatsumError, match="does not choose sentences"):
        Summarizer.load(tmp_path)


def test_the_encoder_is_seven_convolutions_with_max_pooling():
    encoder = ConvolutionEncoder(WordEmbedding(9, 3, 0), filters=2, dropout=0)
    words, lengths = torch.randn(2, 9, 3), torch.tensor([9, 4])
    for vector, sentence, length in zip(encoder.pool(words, lengths), words, lengths, strict=True):
        expected = []
        for width, layer in enumerate(encoder.filters, start=1):
            padded = functional.pad(sentence[:length].T, (0, width - 1))
            kernel = layer.weight.view(2, width, 3).mT
            expected.append(functional.conv1d(padded, kernel, layer.bias).tanh().amax(dim=1))
        torch.testing.assert_close(vector, torch.cat(expected))


def test_the_novelty_term_lowers_a_repeated_sentence_and_no_other(make):
    model = make(SummaRuNNer).requires_grad_(False)
    model.content.weight.zero_()
    model.content.bias.zero_()
    model.novelty.weight.copy_(torch.eye(8))
    first, other = torch.eye(8)[:2]
    document = Encoded(torch.stack([first, other, first])[None], torch.zeros(1, 8))
    # The first sentence joins the summary with a probability of one half.
    assert model.judge(document, torch.tensor([3]))[0].tolist() == pytest.approx(
        [0, 0, -np.tanh(0.5)]
    )


def test_refreshs_loss_is_the_reward_times_the_cross_entropy(make):
    model, documents = make(Refresh).eval(), [["a b", "c", "d e f"], ["g", "h key"]]
    candidates = [([[0, 2]], [0.25]), ([[1]], [0.5])]
    objective = RewardedCandidates(model, encoded(model, documents), candidates, dict)
    p, q = model.probabilities(encoded(model, documents))
    nats = -0.25 * np.log(p[0] * (1 - p[1]) * p[2]) - 0.5 * np.log((1 - q[0]) * q[1])
    assert objective.loss(objective.batch(np.arange(2)))[0].item() == pytest.approx(nats / 2, 1e-5)
