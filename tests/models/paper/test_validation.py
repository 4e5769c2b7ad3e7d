import numpy as np
import pytest
import torch

from latsum.models.extractive.choosing import Document
from latsum.models.extractive.sentence_encoders import SentenceVectors
from latsum.models.extractive.validation import RougeValidation
from latsum.models.nn.batches import Documents
from latsum.models.paper.validation import BothDecodings
from tests.models.tasks import keyword_documents

TEXTS, PLACES = keyword_documents(70, seed=1)
DOCUMENTS = list(map(Document.of, TEXTS, TEXTS))
REFERENCES = [[text[place]] for text, place in zip(TEXTS, PLACES, strict=True)]


def test_stored_sentence_vectors_give_the_probabilities_of_the_words(make_extractor, vocabulary):
    model, documents = (
        make_extractor(dropout=0.5, word_dropout=0.5),
        Documents(vocabulary, 11, TEXTS),
    )
    vectors = SentenceVectors(model.sentence_encoder, documents)
    found, expected = (np.concatenate(model.eval().probabilities(d)) for d in (vectors, documents))
    np.testing.assert_allclose(found, expected, atol=1e-6)


def test_each_decoding_is_measured_as_a_model_saved_with_it_would_be(make_extractor):
    model, marginal = (make_extractor(feedback=each).eval() for each in ("label", "marginal"))
    both = BothDecodings(model, RougeValidation(model, DOCUMENTS, REFERENCES, 1))
    with torch.no_grad():
        for weights in model.parameters():
            weights *= 4
    marginal.load_state_dict(model.state_dict())
    expected = [RougeValidation(each, DOCUMENTS, REFERENCES, 1)() for each in (model, marginal)]
    assert expected[0] != expected[1]
    assert both() == pytest.approx(
        expected[0] | {f"marginal_{name}": value for name, value in expected[1].items()}
    )
