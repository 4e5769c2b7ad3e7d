import logging
import threading

import numpy as np
import pytest
import torch

from latsum.errors import LatsumError
from latsum.models.nn import training
from latsum.models.nn.devices import Precision, one_ahead
from latsum.models.nn.layers import Dropout, WordEmbedding
from latsum.models.nn.training import train, train_keeping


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

    def batch(self, examples):
        return torch.tensor(examples)

    def loss(self, examples):
        if self.module.training:
            if len(self.seen) == self.die_at:
                raise KeyboardInterrupt
            self.seen.append(examples.tolist())
        loss = self.scale * (self.module(examples).float() - 1).square().mean()
        return loss, {"loss": loss.item()}

    def weights(self):
        return torch.cat([weights.flatten() for weights in self.module.parameters()]).tolist()

    def validate(self):
        self.snapshots.append(self.weights())
        return {"validation_score": float(next(self.scores))}


@pytest.fixture
def checkpoint(tmp_path):
    return tmp_path / "checkpoint.pt"


@pytest.mark.parametrize("die_at", [1, 3, 5, 7, 14])
def test_a_resumed_run_equals_an_unbroken_one(make_schedule, checkpoint, die_at):
    schedule, scores = make_schedule(epochs=3, batch_size=5), [0, 1, 3, 2]
    whole = Toy(scores=scores)
    curve = train(whole, schedule, 1, checkpoint.with_name("other.pt"))

    first = Toy(scores=scores, die_at=die_at)
    with pytest.raises(KeyboardInterrupt):
        train(first, schedule, 1, checkpoint, checkpoint_seconds=0)
    second = Toy(scores=first.scores)
    assert train(second, schedule, 1, checkpoint) == curve
    assert first.seen + second.seen == whole.seen
    assert second.weights() == whole.weights()


def test_the_best_validations_weights_are_kept(make_schedule, checkpoint):
    toy = Toy(scores=[0, 1, 2, 7, 3])
    schedule = make_schedule(epochs=2, batch_size=4, validations_per_epoch=2)
    curve = train(toy, schedule, 1, checkpoint)
    assert toy.weights() == toy.snapshots[3] != toy.snapshots[4]
    assert [point["epoch"] for point in curve if point["kept"]] == [1.5]


def test_training_that_only_does_harm_leaves_the_first_weights(make_schedule, checkpoint, caplog):
    toy = Toy(scores=[5, 4, 5])
    before = toy.weights()
    curve = train(toy, make_schedule(epochs=2), 1, checkpoint)
    assert toy.weights() == before != toy.snapshots[-1]
    assert [point["step"] for point in curve if point["kept"]] == [0]
    assert "first weights are kept" in caplog.text


def test_a_new_models_random_weights_are_never_kept(make_schedule, checkpoint):
    toy = Toy(scores=[5, 4, 3])
    train(toy, make_schedule(epochs=2), 1, checkpoint, is_new=True)
    assert toy.weights() == toy.snapshots[1] != toy.snapshots[0]


def test_each_keeper_gets_the_weights_that_its_own_score_chose(make_schedule, checkpoint):
    toy, twin, others = Toy(scores=[0, 9, 1, 2]), Toy(), iter([0.0, 1.0, 9.0, 2.0])
    toy.validate = lambda: Toy.validate(toy) | {"other_validation_score": next(others)}
    keepers = {"validation_score": toy.module, "other_validation_score": twin.module}
    curves = train_keeping(keepers, toy, make_schedule(epochs=3), 1, checkpoint)
    assert [toy.weights(), twin.weights()] == toy.snapshots[1:3]
    kept = [point for curve in curves.values() for point in curve if point["kept"]]
    assert [(point["epoch"], point["validation_score"]) for point in kept] == [(1, 9), (2, 9)]
    assert kept[0].keys() == kept[1].keys() == {"step", "epoch", "loss", "validation_score", "kept"}


def test_each_epoch_prints_the_mean_loss_of_all_its_steps(make_schedule, checkpoint, caplog):
    toy, losses = Toy(rows=24), []
    loss = toy.loss

    def recorded(batch):
        value, measures = loss(batch)
        if toy.module.training:
            losses.append(value.item())
        return value, measures

    toy.loss = recorded
    with caplog.at_level(logging.INFO):
        train(toy, make_schedule(epochs=2, batch_size=1), 1, checkpoint)
    assert f"Epoch 1 of 2: mean loss {np.mean(losses[:24]):.4g}." in caplog.messages
    assert f"Epoch 2 of 2: mean loss {np.mean(losses[24:]):.4g}." in caplog.messages


def test_a_collapse_ends_the_run_for_good(make_schedule, checkpoint, caplog):
    first, again = Toy(scores=[0, 2, 1]), Toy()
    first.collapse = lambda curve: "It collapsed." if len(curve) > 7 else None
    schedule = make_schedule(epochs=3, batch_size=5)
    curve = train(first, schedule, 1, checkpoint)
    assert (len(first.seen), first.weights()) == (10, first.snapshots[1])
    assert curve[-1]["validation_score"] == 1
    assert "Training stopped at epoch 2.00. It collapsed." in caplog.messages
    assert train(again, schedule, 1, checkpoint) == curve
    assert again.seen == []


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


@pytest.mark.parametrize(
    ("decay", "rates"), [(False, [0.1] * 4), (True, [0.1, 0.075, 0.05, 0.025])]
)
def test_adam_without_memory_moves_a_weight_by_the_rate(make_schedule, checkpoint, decay, rates):
    toy = Toy(rows=5)
    train(toy, make_schedule(epochs=4, lr=0.1, lr_decay=decay, betas=[0.0, 0.0]), 1, checkpoint)
    biases = [weights[-1] for weights in toy.snapshots]
    assert np.abs(np.diff(biases)) == pytest.approx(rates, rel=1e-4)


def test_float16_skips_the_steps_that_overflow_and_then_learns(
    make_schedule, checkpoint, monkeypatch
):
    monkeypatch.setattr(training, "precision_for", lambda on: Precision(on, torch.float16))
    toy = Toy(rows=5, scale=100.0)
    before = toy.weights()
    curve = train(toy, make_schedule(epochs=60, lr=0.1), 1, checkpoint)
    assert toy.snapshots[1] == before
    assert curve[-1]["loss"] < curve[1]["loss"] / 10


def test_the_next_batch_is_made_while_this_one_is_in_use():
    made = [threading.Event() for _ in range(4)]
    batches = one_ahead(lambda number: made[number].set() or number, range(4))
    assert next(batches) == 0
    assert made[1].wait(60)
    assert not made[2].is_set()
    assert list(batches) == [1, 2, 3]


def test_a_loss_that_is_not_finite_stops_the_run(make_schedule, checkpoint):
    with pytest.raises(LatsumError, match="no longer finite"):
        train(Toy(scale=float("nan")), make_schedule(), 1, checkpoint)


@pytest.mark.parametrize("kept_bytes", [0, 10, 3000])
def test_a_damaged_checkpoint_is_named(make_schedule, checkpoint, kept_bytes):
    train(Toy(), make_schedule(), 1, checkpoint)
    checkpoint.write_bytes(checkpoint.read_bytes()[:kept_bytes])
    with pytest.raises(LatsumError, match=r"checkpoint\.pt is damaged"):
        train(Toy(), make_schedule(), 1, checkpoint)


def test_a_flipped_bit_in_a_checkpoints_weights_is_noticed(make_schedule, checkpoint):
    toy = Toy()
    train(toy, make_schedule(), 1, checkpoint)
    content = bytearray(checkpoint.read_bytes())
    content[content.index(toy.module[2].weight.detach().numpy().tobytes())] ^= 1
    checkpoint.write_bytes(content)
    with pytest.raises(LatsumError, match="is damaged"):
        train(Toy(), make_schedule(), 1, checkpoint)


def test_a_finished_run_is_not_trained_again(make_schedule, checkpoint):
    first, again = Toy(), Toy()
    curve = train(first, make_schedule(), 1, checkpoint)
    assert train(again, make_schedule(), 1, checkpoint) == curve
    assert (again.seen, again.weights()) == ([], first.weights())


def test_a_checkpoint_goes_on_on_the_cpu_whichever_device_wrote_it(
    make_schedule, checkpoint, device
):
    first, second, schedule = Toy(die_at=3), Toy(), make_schedule(batch_size=5)
    first.module.to(device)
    with pytest.raises(KeyboardInterrupt):
        train(first, schedule, 1, checkpoint, checkpoint_seconds=0)
    train(second, schedule, 1, checkpoint)
    assert sorted(row for batch in first.seen + second.seen for row in batch) == list(range(23))


def test_a_checkpoint_whose_tensors_are_marked_as_a_gpus_loads_on_the_cpu(
    make_schedule, checkpoint, monkeypatch
):
    first, second = Toy(), Toy()
    with monkeypatch.context() as patched:
        patched.setattr(torch.serialization, "location_tag", lambda _: "cuda:7")
        train(first, make_schedule(), 1, checkpoint)
    assert b"cuda:7" in checkpoint.read_bytes()
    train(second, make_schedule(), 1, checkpoint)
    assert (second.seen, second.weights()) == ([], first.weights())
