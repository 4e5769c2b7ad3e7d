import random

import numpy as np
import pytest
import torch

from benchmarks.packed import PackedEncoder
from latsum.models.extractive import sentence_encoders
from latsum.models.nn.batches import Sentences
from latsum.models.nn.layers import WordEmbedding


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize("stepwise_from", [1, 1000])
def test_each_path_has_the_vectors_and_gradients_of_packed_sequences(
    vocabulary, monkeypatch, stepwise_from, seed
):
    monkeypatch.setattr(sentence_encoders, "STEPWISE_FROM", stepwise_from)
    monkeypatch.setitem(sentence_encoders.BUCKET_SENTENCES, "cpu", 4)
    draw = random.Random(seed)
    torch.manual_seed(seed)
    texts = [" ".join(draw.choices("abcdefz", k=draw.randint(1, 9))) for _ in range(1 + 5 * seed)]
    batch = Sentences(vocabulary, 20, texts).batch(np.arange(len(texts)))
    ours = sentence_encoders.RecurrentEncoder(WordEmbedding(len(vocabulary), 5, 0), 6, dropout=0)
    weights = torch.randn(len(texts), 12)

    def results(encoder):
        vectors = encoder(batch)
        return vectors, torch.autograd.grad((vectors * weights).sum(), list(encoder.parameters()))

    expected = results(PackedEncoder(ours))
    torch.testing.assert_close(results(ours), expected)
    with torch.no_grad():
        torch.testing.assert_close(ours(batch), expected[0])
