"""EXPECT as a whole: it learns, resumes, saves, and extends its vocabulary."""

import random

import numpy as np
import pytest
import torch

from latsum.models.expect.lexicon import stem_ids
from latsum.models.expect.model import Expect
from latsum.models.expect.objective import (
    DecodedValidation,
    Example,
    ForecastLikelihood,
    StemCounts,
    adapt,
    extended_model,
    new_model,
)
from latsum.models.expect.settings import ExpectSettings
from latsum.models.extractive.choosing import Document, Length
from latsum.models.nn import training
from latsum.models.nn.cooccurrence import cooccurrence_vectors
from latsum.models.nn.muon import orthogonalized
from latsum.text.vocabulary import UNKNOWN

SETTINGS = ExpectSettings(hidden_size=16, layers=2, fewest_sentences=1, word_dropout=0.0)


def marked_documents(count, seed):
    """The summary is the one or two sentences that open with `key`, in words never seen before."""
    draw = random.Random(seed)
    for _ in range(count):
        marked = draw.sample(range(6), draw.randint(1, 2))
        labels = [number in marked for number in range(6)]
        said = [" ".join(f"w{draw.randrange(10**6)}" for _ in range(4)) for _ in labels]
        sentences = [f"{'key' if on else 'so'} {s} ." for on, s in zip(labels, said, strict=True)]
        yield sentences, ["\n".join(said[number] for number in marked)], labels


def objective(count, device="cpu"):
    torch.manual_seed(0)
    rows, held_out = list(marked_documents(count, 0)), list(marked_documents(20, 1))
    model = new_model(StemCounts((row[0] for row in rows), "en"), 100, 3, SETTINGS)
    examples = [Example.of(model.lexicon, *row) for row in rows]
    adapt(model, examples, vectors=True)
    documents = [Document.of(row[0], row[0]) for row in held_out]
    validate = DecodedValidation(model.to(device), documents, [row[1] for row in held_out])
    return ForecastLikelihood(model, examples, validate)


def test_it_learns_which_new_words_a_summary_holds_and_how_long_it_is(
    make_schedule, device, tmp_path
):
    task = objective(400, device)
    schedule = make_schedule(optimizer="muon", batch_size=4, lr_decay=True)
    training.train(task, schedule, 0, tmp_path / "checkpoint")
    task.module.save(tmp_path)
    model = Expect.load(tmp_path)
    for sentences, (reference,), labels in marked_documents(20, 2):
        (choice,) = model.choose([Document.of(sentences, sentences)], Length())
        assert choice.picks == np.flatnonzero(labels).tolist()
        likely = {word for word, chance in choice.expected_words.items() if chance > 0.5}
        assert likely == set(reference.split())


def test_a_killed_run_goes_on_to_the_same_weights(make_schedule, tmp_path):
    schedule = make_schedule(optimizer="muon", batch_size=4, lr_decay=True)
    whole = objective(24)
    training.train(whole, schedule, 0, tmp_path / "whole")

    killed = objective(24)
    losses = iter([killed.loss] * 3)
    killed.loss = lambda examples: next(losses)(examples)
    with pytest.raises(StopIteration):
        training.train(killed, schedule, 0, tmp_path / "killed", checkpoint_seconds=0)
    resumed = objective(24)
    training.train(resumed, schedule, 0, tmp_path / "killed")
    expected, found = whole.module.state_dict(), resumed.module.state_dict()
    torch.testing.assert_close(found, expected, rtol=0, atol=0)


def test_a_documents_forecast_does_not_depend_on_its_batch():
    model = objective(10).module.eval()
    texts = [["да ."], ["key"], *(row[0] for row in marked_documents(3, 3)), ["so so .", "| ."] * 9]
    documents = list(map(model.lexicon.encode, texts))
    for document, together in zip(documents, model.forecast(documents), strict=True):
        (alone,) = model.forecast([document])
        for name, value in vars(alone).items():
            np.testing.assert_allclose(getattr(together, name), value, rtol=1e-4)


def test_an_extended_model_keeps_its_stems_and_starts_new_ones_as_unknown():
    old = objective(10).module
    old.network.embedding.table.weight.data.normal_()
    corpus = StemCounts([["valves leak ."], ["a valve , so"]], "en")
    new = extended_model(old, corpus, 100, 2, SETTINGS)
    assert new.vocabulary.words == [*old.vocabulary.words, "valv"]
    before, after = (model.network.embedding.table.weight for model in (old, new))
    assert torch.equal(after, torch.cat([before, before[UNKNOWN][None]]))
    assert torch.equal(new.network.word_head.weight, old.network.word_head.weight)
    shares = new.network.document_shares
    assert shares[-1] > 0.5 > shares[UNKNOWN]


def test_stems_that_keep_the_same_company_get_like_vectors():
    draw = random.Random(0)
    frames = {"the {} ran off": ["cat", "dog"], "on {} it was wet": ["mon", "tue"]}
    sentences = [f.format(draw.choice(frames[f])) for f in draw.choices(list(frames), k=200)]
    model = new_model(StemCounts([sentences], "en"), 100, 1, SETTINGS)
    vectors = cooccurrence_vectors(
        [stem_ids(model.lexicon.encode(sentences))], len(model.vocabulary), 16
    )
    for word, twin in [("cat", "dog"), ("tue", "mon")]:
        distances = np.linalg.norm(vectors - vectors[model.vocabulary.words.index(word)], axis=1)
        assert model.vocabulary.words[distances.argsort()[1]] == twin


@pytest.mark.parametrize("shape", [(12, 30), (30, 12)])
def test_muons_update_keeps_the_singular_vectors_and_evens_their_values(shape):
    matrix = torch.randn(shape) * torch.linspace(0.1, 3, shape[1])
    left, _, right = torch.linalg.svd(matrix, full_matrices=False)
    in_own_basis = left.T @ orthogonalized(matrix[None])[0] @ right.T
    torch.testing.assert_close(in_own_basis, torch.eye(12), atol=0.35, rtol=0)
