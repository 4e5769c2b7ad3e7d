from pathlib import Path

import numpy as np
import pytest

from latsum.errors import LatsumError
from latsum.models.extractive.choosers import NamedModel
from latsum.models.extractive.choosing import Document, Length, Ranker
from tests.texts import random_sentences


def test_trigram_blocking_takes_a_repeat_only_when_nothing_else_is_left():
    sentences = ["x y", "a b c d", "b c d e", "c d e f", "a b d c"]
    scores = [0, 4, 3, 2, 1]
    ranker = Ranker(lambda _: [np.array(scores)], trigram_blocking=True)
    document = Document(sentences, [1] * len(sentences), [True] * len(sentences))

    def picks(count):
        return ranker.choose([document], Length(count))[0].picks

    assert picks(2) == [1, 3]
    assert picks(4) == [0, 1, 3, 4]
    assert picks(9) == [0, 1, 2, 3, 4]


def test_an_extractor_takes_its_best_sentences_with_or_without_blocking(save_extractor):
    sentences = [sentence.lower() for sentence in random_sentences(9, seed=1)]
    sentences = [f"{sentence} at the plant" for sentence in sentences[:8]] + sentences[8:]
    folder, documents = save_extractor(), [Document.of(sentences, sentences)]
    (plain,) = NamedModel(folder).chooser("en").choose(documents, Length(sentences=2))
    (blocked,) = (
        NamedModel(folder, trigram_blocking=True)
        .chooser("en")
        .choose(documents, Length(sentences=2))
    )
    assert set(plain.picks) == set(plain.scores.argsort()[-2:])
    assert blocked.picks == [plain.scores[:8].argmax(), 8] != plain.picks


def test_a_lead_within_a_budget_is_one_run():
    document = Document(list("abcde"), [9, 2, 3, 4, 1], [True] * 5)
    assert NamedModel("lead3").chooser("en").choose([document], Length(words=6))[0].picks == [1, 2]
    assert NamedModel("lead4").chooser("en").choose([document], Length())[0].picks == [0, 1, 2, 3]


@pytest.mark.parametrize(
    ("name", "description", "message"),
    [
        ("lead0", "", "lead3, lexrank"),
        ("model", "", "Did you mean model/seed-1"),
        ("model/seed-1", "[]", "is damaged"),
        ("model/seed-1", '{"architecture": "extractor"}', "is damaged"),
        ("model/seed-1", '{"architecture": "compressor"}', "kind 'compressor'"),
    ],
)
def test_what_is_not_a_model_is_named(in_an_awkward_folder, name, description, message):
    Path("model/seed-1").mkdir(parents=True)
    Path("model/seed-1/model.json").write_text(description)
    with pytest.raises(LatsumError, match=message):
        NamedModel(name)
