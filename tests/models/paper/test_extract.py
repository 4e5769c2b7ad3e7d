from itertools import product

import numpy as np
import pytest
import torch

from latsum.models.extractive.choosing import Document, best_sentences
from latsum.models.extractive.ranker import LabelLikelihood
from latsum.models.extractive.validation import RougeValidation
from latsum.models.nn.batches import Documents, Ragged
from latsum.models.nn.training import train
from tests.models.tasks import accuracy, keyword_documents


def test_it_learns_to_find_a_keyword(make_extractor, make_schedule, vocabulary, device, tmp_path):
    model = make_extractor().to(device)
    documents, places = keyword_documents(400, seed=1)
    labels = Ragged("b")
    for sentences, place in zip(documents, places, strict=True):
        labels.append([index == place for index in range(len(sentences))])
    held_out, answers = keyword_documents(100, seed=2)
    references = [[text[place]] for text, place in zip(held_out, answers, strict=True)]
    validate = RougeValidation(
        model, list(map(Document.of, held_out, held_out)), references, summary_sentences=1
    )
    assert accuracy(model, validate.encoded, answers) < 0.5

    objective = LabelLikelihood(model, Documents(vocabulary, 11, documents), labels, validate)
    curve = train(objective, make_schedule(epochs=5), 1, tmp_path / "checkpoint.pt")
    assert accuracy(model, validate.encoded, answers) > 0.95
    assert next(point for point in curve if point["kept"])["validation_rouge2"] > 95


@pytest.mark.parametrize("feedback", ["probability", "label"])
def test_probabilities_follow_equations_2_and_3(make_extractor, vocabulary, feedback):
    model = make_extractor(feedback=feedback).eval()
    with torch.no_grad():
        model.label_embedding.weight *= 10  # so that what is fed back matters
    documents = Documents(vocabulary, 11, [["a b", "c", "d e f", "g"]])
    encoded, _ = model.encode(documents.batch(np.array([0]), torch.device("cpu")))

    expected, previous, state = [], torch.tensor([1.0, 0.0]), None
    for sentence in encoded[0]:
        step = torch.cat([model.label_embedding.weight @ previous, sentence])
        hidden, state = model.decoder(step[None], state)
        distribution = model.output(hidden[0]).softmax(dim=0)
        expected.append(distribution[1].item())
        previous = (
            distribution if feedback == "probability" else torch.eye(2)[distribution.argmax()]
        )
    assert model.probabilities(documents)[0].tolist() == pytest.approx(expected, abs=1e-6)


def test_marginals_are_close_to_a_sum_over_every_labelling(make_extractor, vocabulary):
    model = make_extractor().eval()
    with torch.no_grad():
        model.label_embedding.weight *= 20
        model.output.weight *= 10
    documents = Documents(vocabulary, 11, [["a b", "c", "d e f", "g", "h a"]])
    encoded, _ = model.encode(documents.batch(np.array([0]), torch.device("cpu")))
    labellings = torch.tensor(list(product([0.0, 1.0], repeat=5)))
    steps = model.log_odds(model.decode(encoded.expand(32, -1, -1), labellings)).sigmoid()
    exact = (steps.where(labellings == 1, 1 - steps).prod(dim=1) @ labellings).double()

    marginals = model.marginals(encoded)[0]
    torch.testing.assert_close(marginals[:2], exact[:2], atol=1e-6, rtol=0)
    fed_back = model.unroll(encoded, torch.clone)[0][0].sigmoid()
    assert (marginals - exact).abs().max() < min(0.03, (fed_back - exact).abs().max())


@pytest.mark.parametrize("feedback", ["marginal", "probability"])
def test_scores_do_not_depend_on_the_batch(make_extractor, vocabulary, feedback):
    model, (texts, _) = make_extractor(feedback=feedback).eval(), keyword_documents(25, seed=3)
    documents = Documents(vocabulary, 11, texts)
    together, alone = model.probabilities(documents), model.probabilities(documents, batch_size=1)
    assert list(map(len, together)) == list(map(len, texts))
    np.testing.assert_allclose(np.concatenate(together), np.concatenate(alone), atol=1e-6)


@pytest.mark.parametrize("scale", [1.0, 2.0])
def test_weights_start_within_the_papers_bound(make_extractor, scale):
    weights = make_extractor(hidden_size=100, init_scale=scale).decoder.weight_ih_l0
    assert weights.abs().max().item() == pytest.approx(scale * 300**-0.5, rel=0.01)


@pytest.mark.parametrize(
    ("scores", "picks"),
    [([0.1, 0.5, 0.2, 0.9], [1, 2, 3]), ([0.5] * 5, [0, 1, 2]), ([0.1, 0.2], [0, 1])],
)
def test_the_best_three_come_in_document_order(scores, picks):
    assert best_sentences(scores, 3) == picks
