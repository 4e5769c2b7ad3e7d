import json
import random
import shutil

import numpy as np
import pyarrow as pa
import pytest
import torch

from latsum import LatsumError, Summarizer
from latsum.models.extractive.text_ranker import Example, TextRanker, TextRankerSettings
from latsum.models.extractive.text_training import TextObjective
from latsum.models.nn.training import train
from tests.models.tiny_encoder import POSITIONS, save_tiny_encoder

bertsum = pytest.importorskip("latsum.models.compared.bertsum")

WORDS = ["key", "red", "green", "blue", "cat", "dog", "sun"]


@pytest.fixture(scope="module")
def encoder(tmp_path_factory):
    return save_tiny_encoder(tmp_path_factory.mktemp("encoder"), WORDS)


def made(encoder, **options):
    options = {"encoder": str(encoder), "layers": 1, "dropout": 0.0, **options}
    torch.manual_seed(1)
    settings = TextRankerSettings(target="bertsum", options=options, batch_size=4)
    model = TextRanker.new(bertsum.BertSum, settings)
    model.network.eval()
    return model


def scores(model, *documents):
    return model.scores([Example("it", sentences, sentences) for sentences in documents])


def documents(count, seed):
    """About three windows each. The one sentence with `key` is the summary."""
    draw, rows = random.Random(seed), []
    for number in range(count):
        sentences = [" ".join(draw.choices(WORDS[1:], k=4)) for _ in range(draw.randint(12, 18))]
        place = draw.randrange(len(sentences))
        sentences[place] = "key key key red"
        labels = [at == place for at in range(len(sentences))]
        row = {"sentences": sentences, "originals": sentences, "labels": labels}
        row |= {"kinds": [], "blocks": []}
        rows.append({"id": str(number), "references": [sentences[place]], **row})
    return pa.Table.from_pylist(rows)


def test_it_learns_to_find_a_sentence_in_any_window(encoder, make_schedule, tmp_path):
    model = made(encoder, pooling="mean")
    settings = {"max_sentences": None, "summary_sentences": 1, "train_embeddings": True}
    objective = TextObjective(model, documents(64, 1), documents(8, 2), **settings)
    schedule = make_schedule(epochs=3, batch_size=4, lr=0.01, warmup_steps=4)
    train(objective, schedule, 1, tmp_path / "checkpoint.pt", is_new=True)
    test = documents(30, 3).to_pydict()
    wanted = [labels.index(True) for labels in test["labels"]]
    assert max(wanted) * 6 > 2 * POSITIONS
    assert [own.argmax() for own in scores(model, *test["sentences"])] == wanted


def test_it_trains_on_any_device_and_in_mixed_precision(encoder, make_schedule, device, tmp_path):
    model = made(encoder)
    model.network.to(device)
    before = model.network.encoder.embeddings.word_embeddings.weight.clone()
    settings = {"max_sentences": 9, "summary_sentences": 1, "train_embeddings": False}
    objective = TextObjective(model, documents(8, 1), documents(1, 2), **settings)
    curve = train(objective, make_schedule(batch_size=2), 1, tmp_path / "checkpoint.pt")
    assert curve[-1]["loss"] < curve[1]["loss"]
    assert model.network.encoder.embeddings.word_embeddings.weight.equal(before)


def test_windows_hold_every_token_once_and_divide_only_a_sentence_that_is_too_long():
    draw = random.Random(0)
    for _ in range(200):
        size = draw.randint(1, 12)
        sentences = [draw.choices(range(99), k=draw.randint(1, 20)) for _ in range(8)]
        windows = list(bertsum.windows_of(sentences, 5, size))
        assert all(0 < len(window.tokens) <= size for window in windows)
        pairs = [pair for window in windows for pair in zip(*window, strict=True)]
        assert pairs == [(token, at) for at, own in enumerate(sentences, 5) for token in own]
        for at, sentence in enumerate(sentences, 5):
            holders = sum(at in window.sentences for window in windows)
            assert holders == -(-len(sentence) // size)


def test_a_short_document_is_encoded_as_the_paper_has_it(encoder):
    network = made(encoder).network
    red, cat = (4 + WORDS.index(word) for word in ("red", "cat"))
    states = network.encoder(
        input_ids=torch.tensor([[0, red, cat, 2, 0, cat, 2, 0, red, 2]]),
        token_type_ids=torch.tensor([[0, 0, 0, 0, 1, 1, 1, 0, 0, 0]]),
    ).last_hidden_state
    found = network._sentence_vectors([network._tokens(["Red cat", "cat", "red"])], "cpu")
    assert torch.allclose(found, states[0, [0, 4, 7]], atol=1e-6)
    assert network._tokens(["[SEP]"])[0].count(2) == 1


@pytest.mark.parametrize("kind", ["bert", "roberta", "t5"])
def test_a_folder_scores_alike_without_the_encoder_and_in_any_batch(kind, tmp_path):
    encoder = save_tiny_encoder(tmp_path / "encoder", WORDS, kind)
    model, texts = made(encoder), documents(3, 4)["sentences"].to_pylist()
    texts += [["red"], ["cat " * 3 * POSITIONS, "dog"]]
    model.save(tmp_path)
    shutil.rmtree(encoder)
    assert {file.suffix for file in tmp_path.rglob("*.*")} == {".json", ".safetensors"}
    loaded = TextRanker.load(tmp_path, bertsum.BertSum)
    for text, together in zip(texts, scores(model, *texts), strict=True):
        assert np.allclose(scores(loaded, text)[0], together, atol=1e-4)
    assert len(Summarizer.load(tmp_path)("Red cat. Blue dog. Green sun. A key.").sentences) == 3


def test_it_reads_the_end_of_a_long_document_unless_told_not_to_and_then_says_so(encoder, caplog):
    text = ["red green blue"] * 30
    other = [*text[:-1], "key"]
    whole = scores(made(encoder), text, other)
    assert whole[0][-1] != whole[1][-1]
    assert not caplog.text

    cut = scores(made(encoder, max_tokens=22), text, other)
    assert np.allclose(*cut)
    assert (cut[0] > bertsum.UNREAD).tolist() == [True] * 4 + [False] * 26
    assert caplog.text.count("reads only a document's first 22 tokens") == 1


def test_a_folder_that_names_code_runs_none(encoder, tmp_path):
    model = made(encoder)
    model.save(tmp_path)
    (tmp_path / "files/planted.py").write_text(f"open({str(tmp_path / 'ran')!r}, 'w')")
    file = tmp_path / "files/config.json"
    planted = {"auto_map": {"AutoModel": "planted.Model"}, "_name_or_path": str(file.parent)}
    planted |= dict.fromkeys(["attn_implementation", "_attn_implementation_internal"], "planted")
    planted |= {"attribute_map": {"alias": "_attn_implementation"}, "alias": "planted"}
    file.write_text(json.dumps(json.loads(file.read_text()) | planted))
    with pytest.raises(LatsumError, match=r"damaged, at files/config\.json"):
        Summarizer.load(tmp_path)

    description = json.loads((tmp_path / "model.json").read_text())
    (tmp_path / "model.json").write_text(json.dumps(description | {"sha256": {}}))
    loaded = TextRanker.load(tmp_path, bertsum.BertSum)
    assert np.allclose(scores(loaded, ["red", "cat"]), scores(model, ["red", "cat"]))
    assert not (tmp_path / "ran").exists()


def test_a_folder_that_holds_no_encoder_is_named(tmp_path):
    with pytest.raises(LatsumError, match=r"the encoder .* cannot be loaded") as caught:
        made(tmp_path)
    assert "Traceback" not in str(caught.value)
