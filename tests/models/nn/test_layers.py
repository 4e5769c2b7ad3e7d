import numpy as np
import pytest
import torch
from torch.nn.utils.rnn import pack_padded_sequence, pad_packed_sequence

from latsum.models.extractive import sentence_encoders
from latsum.models.extractive.sentence_encoders import RecurrentEncoder
from latsum.models.nn.batches import Sentences, by_length, shuffled
from latsum.models.nn.layers import BiLSTM, Dropout, WordEmbedding, length_mask
from latsum.text.vocabulary import UNKNOWN

CPU = torch.device("cpu")


def packed_states(ours, inputs, lengths):
    """The same weights in torch's own bidirectional LSTM."""
    plain = torch.nn.LSTM(3, 5, batch_first=True, bidirectional=True)
    reverse = {f"{name}_reverse": value for name, value in ours.backwards.state_dict().items()}
    plain.load_state_dict({**ours.forwards.state_dict(), **reverse})
    packed = pack_padded_sequence(inputs, lengths, batch_first=True, enforce_sorted=False)
    return pad_packed_sequence(plain(packed)[0], batch_first=True)[0]


def test_bilstm_equals_torchs_on_packed_sequences():
    ours, inputs, lengths = BiLSTM(3, 5), torch.randn(4, 7, 3), torch.tensor([2, 7, 1, 5])
    expected, mask = packed_states(ours, inputs, lengths), length_mask(lengths, 7)
    torch.testing.assert_close(ours(inputs, lengths)[mask], expected[mask])
    torch.testing.assert_close(ours.mean(inputs, lengths), expected.sum(1) / lengths[:, None])


def test_a_sentences_vector_is_the_same_in_any_batch(vocabulary, monkeypatch):
    monkeypatch.setitem(sentence_encoders.BUCKET_SENTENCES, "cpu", 3)
    random = np.random.default_rng(0)
    texts = [" ".join(random.choice(list("abcxyz"), random.integers(1, 12))) for _ in range(11)]
    sentences = Sentences(vocabulary, 20, texts)
    encoder = RecurrentEncoder(WordEmbedding(len(vocabulary), 3, 0.2), 5, 0.3).eval()
    alone = [encoder(sentences.batch(np.array([row]), CPU)) for row in range(11)]
    torch.testing.assert_close(encoder(sentences.batch(np.arange(11), CPU)), torch.cat(alone))


@pytest.mark.parametrize("rate", [0.1, 0.3, 0.9])
def test_dropout_drops_its_rate_in_every_column_and_keeps_the_mean(rate):
    dropped = Dropout(rate)(torch.ones(50_001, 4))
    assert (dropped == 0).float().mean(0).tolist() == pytest.approx([rate] * 4, abs=0.01)
    assert dropped.mean().item() == pytest.approx(1, abs=0.03)
    assert Dropout(rate).eval()(torch.ones(9)).tolist() == [1] * 9


def test_dropped_and_unlisted_words_look_unknown():
    embedding = WordEmbedding(9, 3, word_dropout=0.2)
    unknown = embedding.table.weight[UNKNOWN]
    share = (embedding(torch.full((20_000,), 5)) == unknown).all(dim=1).float().mean()
    assert share.item() == pytest.approx(0.2, abs=0.01)
    assert torch.equal(embedding.eval()(torch.tensor([12345]))[0], unknown)


@pytest.mark.parametrize(("rows", "size"), [(1, 4), (5, 32), (64, 8), (301, 7)])
def test_batches_hold_every_row_once(rows, size):
    random = np.random.default_rng(rows)
    lengths = random.integers(1, 50, rows)
    for batches in (by_length(lengths, size), shuffled(lengths, size, random)):
        assert sorted(np.concatenate(batches)) == list(range(rows))
        assert len(batches) == -(-rows // size)
