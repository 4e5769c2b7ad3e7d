import numpy as np
import pytest
import torch

from latsum.errors import LatsumError
from latsum.models import training
from latsum.models.devices import prepare_device
from latsum.models.layers import Dropout, WordEmbedding
from latsum.models.training import train


class Toy:
    """Random through dropout, and with validation scores that the test dictates."""

    def __init__(self, rows=23, scores=range(99), die_at=None, scale=1.0):
        torch.manual_seed(5)
        self.module = torch.nn.Sequential(
            WordEmbedding(30, 3, 0.2), Dropout(0.3), torch.nn.Linear(3, 1)
        )
        self.lengths = np.arange(rows) % 4
        self.scores, self.die_at, self.scale = iter(scores), die_at, scale
        self.seen, self.snapshots = [], []

    def loss(self, examples):
        if len(self.seen) == self.die_at:
            raise KeyboardInterrupt
        self.seen.append(examples.tolist())
        loss = self.scale * (self.module(torch.tensor(examples)) - 1).square().mean()
        return loss, {"loss": loss.item()}

    def weights(self):
        return torch.cat([weights.flatten() for weights in self.module.parameters()]).tolist()

    def validate(self):
        self.snapshots.append(self.weights())
        return {"validation_score": float(next(self.scores))}


@pytest.fixture
def checkpoint(tmp_path, monkeypatch):
    monkeypatch.setattr(training, "CHECKPOINT_SECONDS", 0)
    return tmp_path / "checkpoint.pt"


@pytest.mark.parametrize("die_at", [1, 3, 5, 7, 14])
def test_a_resumed_run_equals_an_unbroken_one(make_schedule, checkpoint, die_at):
    schedule, scores = make_schedule(epochs=3, batch_size=5), [1, 3, 2]
    whole = Toy(scores=scores)
    curve = train(whole, schedule, 1, checkpoint.with_name("other.pt"))

    first = Toy(scores=scores, die_at=die_at)
    with pytest.raises(KeyboardInterrupt):
        train(first, schedule, 1, checkpoint)
    second = Toy(scores=first.scores)
    assert train(second, schedule, 1, checkpoint) == curve
    assert first.seen + second.seen == whole.seen
    assert second.weights() == whole.weights()


def test_the_best_validations_weights_are_kept(make_schedule, checkpoint):
    toy = Toy(scores=[1, 2, 7, 3])
    schedule = make_schedule(epochs=2, batch_size=4, validations_per_epoch=2)
    curve = train(toy, schedule, 1, checkpoint)
    assert toy.weights() == toy.snapshots[2] != toy.snapshots[3]
    assert [point["epoch"] for point in curve if point["kept"]] == [1.5]


def test_each_epoch_and_each_seed_has_its_own_order(make_schedule, tmp_path):
    one, two = Toy(), Toy()
    train(one, make_schedule(epochs=2, batch_size=5), 1, tmp_path / "one.pt")
    train(two, make_schedule(epochs=2, batch_size=5), 2, tmp_path / "two.pt")
    assert one.seen[5:] != one.seen[:5] != two.seen[:5]


def test_five_rows_with_a_batch_of_32_give_one_update(make_schedule, checkpoint):
    toy = Toy(rows=5)
    before = toy.weights()
    train(toy, make_schedule(batch_size=32, validations_per_epoch=4), 1, checkpoint)
    assert [sorted(batch) for batch in toy.seen] == [[0, 1, 2, 3, 4]]
    assert toy.weights() != before


def test_frozen_embeddings_stay_as_they_are(make_schedule, checkpoint):
    toy = Toy()
    before = toy.weights()
    train(toy, make_schedule(train_embeddings=False), 1, checkpoint)
    assert toy.weights()[:90] == before[:90]
    assert toy.weights()[90:] != before[90:]


def test_the_gradient_is_clipped(make_schedule, checkpoint):
    toy = Toy(rows=5, scale=1e6)
    before = toy.weights()
    train(toy, make_schedule(optimizer="sgd", lr=0.1, clip_norm=5.0), 1, checkpoint)
    assert np.linalg.norm(np.subtract(toy.weights(), before)) == pytest.approx(0.5, rel=1e-3)


@pytest.mark.parametrize(("decay", "rates"), [(False, [0.1] * 3), (True, [0.075, 0.05, 0.025])])
def test_adam_without_memory_moves_a_weight_by_the_rate(make_schedule, checkpoint, decay, rates):
    toy = Toy(rows=5)
    train(toy, make_schedule(epochs=4, lr=0.1, lr_decay=decay, betas=[0.0, 0.0]), 1, checkpoint)
    biases = [weights[-1] for weights in toy.snapshots]
    assert np.abs(np.diff(biases)) == pytest.approx(rates, rel=1e-4)


def test_a_loss_that_is_not_finite_stops_the_run(make_schedule, checkpoint):
    with pytest.raises(LatsumError, match="no longer finite"):
        train(Toy(scale=float("nan")), make_schedule(), 1, checkpoint)


@pytest.mark.parametrize("kept_bytes", [0, 10, 3000])
def test_a_damaged_checkpoint_is_named(make_schedule, checkpoint, kept_bytes):
    train(Toy(), make_schedule(), 1, checkpoint)
    checkpoint.write_bytes(checkpoint.read_bytes()[:kept_bytes])
    with pytest.raises(LatsumError, match=r"checkpoint\.pt is damaged"):
        train(Toy(), make_schedule(), 1, checkpoint)


def test_an_absent_device_is_an_error():
    with pytest.raises(LatsumError, match="no device cuda:99"):
        prepare_device("cuda:99", threads=1)
