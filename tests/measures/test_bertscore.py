import random

import numpy as np
import pytest

import latsum
from latsum.measures import pretrained
from tests.measures.tiny_models import WINDOW, save_tiny_model

COLUMNS = ["bertscore_precision", "bertscore_recall", "bertscore_f"]


def ours(summaries, references, model, **options):
    scores = latsum.score_batch(summaries, references, metrics=f"bertscore:{model}", **options)
    return np.array([scores[name] for name in COLUMNS])


def package(summaries, references, model, layer):
    import bert_score

    scores = bert_score.score(summaries, references, model_type=model, num_layers=layer)
    return 100 * np.array([each.tolist() for each in scores])


@pytest.mark.parametrize("layer", [1, 3])
def test_it_equals_the_package(encoder, layer, monkeypatch):
    monkeypatch.setattr(pretrained, "_ROWS_AT_ONCE", 7)
    rng = random.Random(layer)

    def text():
        return " ".join(rng.choices(["pump", "a", "Seal", "leaks", "of."], k=rng.randint(1, 14)))

    summaries = [text() for _ in range(30)]
    references = [[text() for _ in range(rng.randint(1, 3))] for _ in summaries]
    expected = package(summaries, references, encoder, layer)
    assert expected.std() > 1
    found = ours(summaries, references, f"{encoder}:{layer}", language="en")
    np.testing.assert_allclose(found, expected, atol=0.001)


def test_blank_texts_and_foreign_rows(encoder):
    foreign = "Насос сломался в мае, и кошка спала пять часов."
    english = "The pump failed in the night and it was not found by them."
    found = ours(["", "a", foreign, english], ["a", "", foreign + " a", english], f"{encoder}:2")
    assert found[:, 0].tolist() == [0, 0, 0]
    assert np.isnan(found[:, 1]).all()
    expected = package([foreign], [foreign + " a"], encoder, 2)[:, 0]
    np.testing.assert_allclose(found[:, 2], expected, atol=0.001)


def test_a_cut_is_reported_even_if_the_tokenizer_states_no_limit(tmp_path_factory, caplog):
    model = save_tiny_model(tmp_path_factory.mktemp("unlimited"), states_limit=False)
    fits = "a " * (WINDOW - 2)
    found = ours([fits, fits + "b"], [fits, fits], f"{model}:2", language="en")
    assert found[2].tolist() == pytest.approx([100, 100], abs=0.001)
    assert f"In 1 of 2 rows (2), bertscore reads only the first {WINDOW} tokens" in caplog.text


@pytest.mark.parametrize(
    ("model", "message"),
    [
        ("{}", "knows no best layer"),
        ("{}:4", "has 3 layers"),
        ("{}/absent:2", "Cannot load the model"),
    ],
)
def test_bad_models(encoder, model, message):
    with pytest.raises(latsum.LatsumError, match=message):
        ours(["a"], ["a"], model.format(encoder), language="en")


def test_a_folder_that_the_package_would_misread(tmp_path):
    with pytest.raises(latsum.LatsumError, match="Rename the folder"):
        ours(["a"], ["a"], save_tiny_model(tmp_path / "bert5") + ":2", language="en")


@pytest.mark.slow
def test_with_roberta_only_literal_text_keeps_its_line_breaks():
    summary, reference = "The pump failed.\nCrews fixed it.", "Crews mended a pump.\nIt had leaked."
    joined = [[text.replace("\n", " ")] for text in (summary, reference)]
    for literal, texts in ((True, [[summary], [reference]]), (False, joined)):
        found = ours([summary], [reference], "FacebookAI/roberta-base", literal=literal)
        np.testing.assert_allclose(found, package(*texts, "roberta-base", None), atol=0.001)
