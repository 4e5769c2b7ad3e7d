"""The abstractive systems."""

import random
from itertools import product

import numpy as np
import pytest
import torch

from latsum.models.abstractive.attention import masked_softmax
from latsum.models.abstractive.decoding import as_text, drawn, unroll, write
from latsum.models.abstractive.objectives import (
    CoveredLikelihood,
    Examples,
    Likelihood,
    SelfCritical,
)
from latsum.models.abstractive.settings import Decoding
from latsum.models.abstractive.writer import shifted
from latsum.models.compared import abstract_rl
from latsum.models.compared.abstract import Abstract
from latsum.models.compared.abstract_rl import IntraAttention
from latsum.models.compared.pointer_coverage import PointerGenerator
from latsum.models.nn.copying import Alphabet
from latsum.models.nn.training import train
from latsum.text.vocabulary import END, START

each_kind = pytest.mark.parametrize("kind", [Abstract, PointerGenerator, IntraAttention])
GREEDY = Decoding(beam_size=1, min_words=0, max_words=8)


@pytest.fixture
def make(vocabulary):
    def make(kind, **changes):
        settings = {"embedding_size": 12, "encoder_size": 12, "decoder_size": 16, "output_words": 3}
        settings |= {"max_source_words": 12, "max_target_words": 8}
        if kind is PointerGenerator:
            settings["coverage"] = True
        return kind(vocabulary, kind.settings_type(**settings | changes)).eval()

    return make


@pytest.fixture
def fit(make_schedule, tmp_path):
    def fit(kind, model, task, *arguments, documents=320, **schedule):
        draw = random.Random(0)
        splits = [Examples(model, [task(draw) for _ in range(n)]) for n in (documents, 16)]
        checkpoint = tmp_path / f"checkpoint-{len(list(tmp_path.iterdir()))}"
        return train(kind(model, *splits, *arguments), make_schedule(**schedule), 1, checkpoint)

    return fit


def stirred(model):
    """Some weights start at zero, where a fault in their use would not show."""
    with torch.no_grad():
        for weights in model.parameters():
            weights.normal_(0, 0.4)
    return model


def encode(model, texts):
    return model.encode(model.sources(texts).batch(np.arange(len(texts))))


@each_kind
def test_a_word_at_a_time_equals_all_at_once_and_each_step_adds_up_to_one(kind, make):
    model = stirred(make(kind))
    source, state = encode(model, ["a zebra h h key zebra", "g b"])
    previous = model.targets(["zebra a\nh", "g g c b"]).batch(np.arange(2)).words
    alphabet = Alphabet(source.words, model.output_size)
    whole = alphabet.probabilities(model.decode(source, previous, state).following)
    torch.testing.assert_close(whole.sum(dim=-1), torch.ones(2, 5))
    for step, word in enumerate(previous.split(1, dim=1)):
        following, _, state = model.decode(source, word, state)
        torch.testing.assert_close(alphabet.probabilities(following)[:, 0], whole[:, step])


@each_kind
def test_a_summary_depends_neither_on_its_batch_nor_on_saving(kind, make, tmp_path):
    model, documents = stirred(make(kind)), [["a zebra h", "key g"], ["g"], ["e f d c b a h h"]]
    model.save(tmp_path)
    decoding = Decoding(beam_size=3, min_words=4, max_words=7)
    alone = [write(model, [document], decoding)[0] for document in documents]
    assert write(kind.load(tmp_path), documents, decoding) == alone
    assert len(set(alone)) > 1


@each_kind
@pytest.mark.parametrize("seed", range(3))
def test_a_wide_beam_equals_exhaustive_search(kind, make, seed):
    torch.manual_seed(seed)
    model, text = stirred(make(kind, output_words=1)), "g h g"
    source, state = encode(model, [text])
    g, h = model.output_size, model.output_size + 1

    def mean_log_probability(tokens):
        words = Alphabet(source.words, model.output_size).words(torch.tensor([[*tokens, END]]))
        decoded = model.decode(source, shifted(words), state)
        return model.log_probabilities(source, decoded, words).mean().item()

    # The likelihood lends a rare word a little of the unknown word's probability. A search cannot.
    model.vocabulary.entries += [f"unused{number}" for number in range(10**5)]
    every = [tokens for length in (2, 3) for tokens in product([START, 4, g, h], repeat=length)]
    best = as_text(model, max(every, key=mean_log_probability), text)
    assert write(model, [[text]], Decoding(beam_size=100, min_words=2, max_words=3)) == [best]


def named_after_the_key(draw, names=None):
    words = draw.choices("abc", k=draw.randint(2, 5))
    name, other = draw.sample(names or [f"name{number}" for number in range(999)], 2)
    words.insert(draw.randrange(len(words)), f"key {name}")
    return [" ".join([other, *words])], [f"a {name}\nb"]


@pytest.mark.parametrize(("kind", "own_words"), [(PointerGenerator, 0), (IntraAttention, 0.25)])
def test_copying_writes_a_word_outside_the_vocabulary(kind, own_words, make, fit, device):
    model = make(kind).to(device)
    fit(Likelihood, model, named_after_the_key, own_words, epochs=3)
    assert "quokka" not in model.vocabulary.words
    assert write(model, [["wombat b key quokka c a"]], GREEDY) == ["a quokka\nb"]


def test_without_copying_a_source_word_is_written_only_if_it_is_known(make, fit, device):
    model = make(Abstract).to(device)
    fit(Likelihood, model, lambda draw: named_after_the_key(draw, "defgh"), epochs=8)
    known, unknown = write(model, [["d b key h c a"], ["d b key quokka c a"]], GREEDY)
    assert model.vocabulary.encode("h")[0] >= model.output_size
    assert known == "a h\nb"
    assert "quokka" not in unknown


def words_to_copy(draw):
    words = " ".join(draw.sample("abcdefgh", 8))
    return [words], [words]


def stuck(model):
    """A decoder in a loop: it only copies, and asks for the same thing at every step."""
    stirred(model).requires_grad_(False).gate.bias.fill_(-50)
    for weights in model.decoder.parameters():
        weights.zero_()
    model.decoder.bias_ih_l0.view(4, -1).copy_(torch.tensor([[50.0], [-50], [50], [50]]))
    return model


def repeats(model):
    """The share of drawn words that were drawn before. At random from eight, it is .34."""
    draw = random.Random(1)
    tokens = unroll(model, *encode(model, [words_to_copy(draw)[0][0] for _ in range(99)]), drawn)
    return 1 - sum(len(set(row)) for row in tokens.words.tolist()) / tokens.words.numel()


@pytest.mark.parametrize("seed", range(3))
def test_the_coverage_loss_teaches_a_stuck_decoder_to_move_on(make, fit, seed):
    torch.manual_seed(seed)
    model = stuck(make(PointerGenerator))
    model.attention.to_score.weight.mul_(10)
    model.attention.from_coverage.zero_().requires_grad_()
    before = repeats(model)
    curve = fit(CoveredLikelihood, model, words_to_copy, 1.0, lr=0.2)
    assert repeats(model) < before - 0.1
    assert curve[-1]["coverage"] < curve[1]["coverage"]


@pytest.mark.parametrize("seed", range(3))
def test_temporal_attention_moves_a_stuck_decoder_on(make, monkeypatch, seed):
    def plain_attention(scores, mask, earlier):
        return masked_softmax(scores, mask), earlier

    torch.manual_seed(seed)
    model = stuck(make(IntraAttention))
    model.to_keys.weight.mul_(3)
    temporal = repeats(model)
    monkeypatch.setattr(abstract_rl, "temporal_attention", plain_attention)
    assert temporal < repeats(model) - 0.1


def test_self_critical_training_raises_the_reward(make, fit, device):
    model = make(IntraAttention).to(device)
    curve = fit(SelfCritical, model, named_after_the_key, 0, epochs=3, lr=0.01)
    first, last = (
        np.mean([point["reward"] for point in part]) for part in (curve[1:4], curve[-3:])
    )
    assert last > first + 0.1


def test_the_mixed_loss_weighs_its_two_parts(make):
    model, draw = make(IntraAttention), random.Random(0)
    examples = Examples(model, [named_after_the_key(draw) for _ in range(8)])

    def loss(kind, *arguments):
        torch.manual_seed(0)
        return kind(model, examples, examples, *arguments).loss(examples.batch(np.arange(8)))[0]

    expected = 0.75 * loss(SelfCritical, 0) + 0.25 * loss(Likelihood)
    torch.testing.assert_close(loss(SelfCritical, 0.25), expected)


def test_tokens_are_drawn_by_their_probabilities():
    tokens = drawn(torch.tensor([[0, 0.7, 0, 0.3, 0]]).expand(20_000, -1))
    assert set(tokens.tolist()) == {1, 3}
    assert (tokens == 1).float().mean() == pytest.approx(0.7, abs=0.01)


def test_no_trigram_is_written_twice(make, monkeypatch):
    def repeated_trigrams():
        summaries = write(model, [["a b key"], ["g h"]], Decoding(min_words=30, max_words=30))
        found = [list(zip(w, w[1:], w[2:], strict=False)) for w in map(str.split, summaries)]
        return sum(len(trigrams) - len(set(trigrams)) for trigrams in found)

    model = make(IntraAttention).requires_grad_(False)
    model.output_biases[START] = -100  # one sentence, so that the words are the tokens
    assert repeated_trigrams() == 0
    monkeypatch.setattr(IntraAttention, "blocks_trigrams", False)
    assert repeated_trigrams() > 10


def test_a_summary_that_is_cut_short_does_not_teach_an_end(make):
    targets = make(Abstract, max_target_words=4).targets(["a\nb", "a b c a"]).ids
    assert [targets[0].tolist(), targets[1].tolist()] == [[4, START, 5, END], [4, 5, 6, 4]]
