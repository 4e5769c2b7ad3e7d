import random

import pytest
import torch

from latsum.models.expect import long_documents
from latsum.models.expect import model as expect
from latsum.models.expect.features import Reading
from latsum.models.expect.settings import ExpectSettings
from latsum.models.extractive.choosing import Document, Length
from latsum.text.vocabulary import SPECIAL_WORDS, Vocabulary


def untrained(layers):
    torch.manual_seed(0)
    settings = ExpectSettings(hidden_size=8, layers=layers, generation=2)
    model = expect.Expect(Vocabulary([*SPECIAL_WORDS, "a", "b"]), settings).eval()
    for weights in model.network.structure.parameters():
        torch.nn.init.normal_(weights, std=0.3)
    return model


def sentences(count):
    draw = random.Random(count)
    return [" ".join([*draw.choices("abcdefgh,", k=draw.randrange(9)), "."]) for _ in range(count)]


@pytest.mark.parametrize("layers", [1, 2, 4])
@pytest.mark.parametrize(("count", "stretch"), [(2, 5), (40, 5), (40, 1), (40, 999)])
@torch.inference_mode()
def test_stretches_give_the_outputs_of_the_whole(monkeypatch, layers, count, stretch):
    monkeypatch.setattr(long_documents, "STRETCH", stretch)
    model = untrained(layers)
    text = ["a b", *sentences(count)]
    kinds = ["paragraph" if number % 7 else "heading" for number in range(len(text))]
    reading = Reading([model.encode(Document.of(text, text, kinds, range(len(text))))])
    whole = model.network(model.network.lay_out(reading))
    torch.testing.assert_close(long_documents.forward_in_stretches(model.network, reading), whole)


def test_a_long_document_among_short_ones_is_never_laid_out_whole(monkeypatch):
    model = untrained(2)
    documents = [Document.of(sentences(count), sentences(count)) for count in (5, 60, 6)]
    expected = [choice.picks for choice in model.choose(documents, Length())]
    sizes, lay_out = [], model.network.lay_out
    monkeypatch.setattr(
        model.network, "lay_out", lambda r: sizes.append(len(r.codes)) or lay_out(r)
    )
    monkeypatch.setattr(expect, "LONG_CODES", 100)
    monkeypatch.setattr(expect, "BATCH_CODES", 100)
    assert [choice.picks for choice in model.choose(documents, Length())] == expected
    assert len(sizes) == 2
    assert max(sizes) < 100
