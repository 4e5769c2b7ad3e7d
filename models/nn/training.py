"""The one training loop. A run that is killed and restarted equals an unbroken one."""

import logging
import math
import time
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Protocol

import numpy as np
import torch
from torch import Tensor, nn

from latsum.errors import LatsumError
from latsum.models.nn.batches import shuffled
from latsum.models.nn.checkpoint import Trained, load_checkpoint, save_checkpoint
from latsum.models.nn.devices import Precision, device_of, precision_for, prefetched
from latsum.models.nn.layers import WordEmbedding
from latsum.models.nn.muon import Muon
from latsum.models.settings import Schedule

logger = logging.getLogger(__name__)

CURVE_POINTS_PER_EPOCH = 10

Measures = dict[str, float]


class Objective(Protocol):
    """What a system gives the loop."""

    @property
    def module(self) -> nn.Module:
        """Everything that has weights."""

    @property
    def lengths(self) -> np.ndarray:
        """Each training example's length."""

    def batch(self, examples: np.ndarray) -> Any:
        """Those examples as tuples of tensors, on the CPU."""

    def loss(self, batch: Any) -> tuple[Tensor, Measures]:
        """The loss to minimise, and the figures to log. The batch is now on the device."""

    def validate(self) -> Measures:
        """Figures to log. The weights with the highest `validation_score` are kept."""


@dataclass
class Progress:
    step: int = 0
    curve: list[Measures] = field(default_factory=list)
    unlogged: list[Measures] = field(default_factory=list)
    best_score: float = -math.inf
    best_step: int = 0
    best_weights: dict[str, Tensor] = field(default_factory=dict)


def train(
    objective: Objective,
    schedule: Schedule,
    seed: int,
    checkpoint: Path,
    checkpoint_seconds: float = 60,
) -> list[Measures]:
    """Train, leave the best weights in `objective.module`, and return the curve."""
    module, device = objective.module, device_of(objective.module)
    optimizer, precision = _optimizer(module, schedule), precision_for(device)
    trained = Trained(module, optimizer, precision.scaler)
    first_rates = [group["lr"] for group in optimizer.param_groups]
    progress = Progress()
    if checkpoint.exists():
        progress = Progress(**load_checkpoint(checkpoint, trained))
        logger.info("Going on from step %d.", progress.step)

    steps = math.ceil(len(objective.lengths) / schedule.batch_size)
    validated = _evenly_spaced(steps, schedule.validations_per_epoch)
    logged = validated | _evenly_spaced(steps, CURVE_POINTS_PER_EPOCH)
    saved_at = time.monotonic()
    for epoch in range(progress.step // steps, schedule.epochs):
        random = np.random.default_rng([seed, epoch])
        done = progress.step % steps
        batches = shuffled(objective.lengths, schedule.batch_size, random)[done:]
        for place, batch in enumerate(prefetched(objective.batch, batches, device), start=done):
            if schedule.lr_decay:
                remaining = 1 - progress.step / (steps * schedule.epochs)
                for group, rate in zip(optimizer.param_groups, first_rates, strict=True):
                    group["lr"] = rate * remaining
            progress.unlogged.append(_update(objective, batch, optimizer, precision, schedule))
            progress.step += 1
            if place in logged:
                validation = _validate(objective, progress) if place in validated else {}
                _log(progress, steps, validation)
            is_last = progress.step == steps * schedule.epochs
            if is_last or time.monotonic() - saved_at >= checkpoint_seconds:
                save_checkpoint(checkpoint, trained, vars(progress))
                saved_at = time.monotonic()

    module.load_state_dict(progress.best_weights)
    module.eval()
    logger.info("Kept the weights of epoch %.2f.", progress.best_step / steps)
    return [{**point, "kept": point["step"] == progress.best_step} for point in progress.curve]


def _optimizer(module: nn.Module, schedule: Schedule) -> torch.optim.Optimizer:
    for layer in module.modules():
        if isinstance(layer, WordEmbedding) and not schedule.train_embeddings:
            layer.requires_grad_(False)
    weights = [weight for weight in module.parameters() if weight.requires_grad]
    if schedule.optimizer == "sgd":
        return torch.optim.SGD(weights, lr=schedule.lr)
    first, second = schedule.betas
    if schedule.optimizer == "adagrad":
        return torch.optim.Adagrad(weights, lr=schedule.lr, initial_accumulator_value=0.1)
    if schedule.optimizer == "muon":
        return Muon(module, schedule.lr, (first, second))
    return torch.optim.Adam(weights, lr=schedule.lr, betas=(first, second), fused=True)


def _evenly_spaced(steps: int, count: int) -> set[int]:
    """Up to `count` places in an epoch, the last step among them."""
    return {math.ceil(steps * part / count) - 1 for part in range(1, count + 1)}


def _update(
    objective: Objective,
    batch: Any,
    optimizer: torch.optim.Optimizer,
    precision: Precision,
    schedule: Schedule,
) -> Measures:
    objective.module.train()
    with precision.autocast:
        loss, measures = objective.loss(batch)
    optimizer.zero_grad()
    scaler = precision.scaler
    scaler.scale(loss).backward()
    scaler.unscale_(optimizer)
    norm = nn.utils.clip_grad_norm_(objective.module.parameters(), schedule.clip_norm)
    if torch.isfinite(loss.detach() + norm):
        optimizer.step()
    elif not torch.isfinite(loss) or scaler.get_scale() <= 1:  # or else the scale was too high
        raise LatsumError("The loss or its gradient is no longer finite. Try a lower `lr`.")
    scaler.update()
    return measures


def _validate(objective: Objective, progress: Progress) -> Measures:
    objective.module.eval()
    with torch.no_grad():
        measures = objective.validate()
    if not math.isfinite(measures["validation_score"]):
        raise LatsumError("The validation score is no longer finite. Try a lower `lr`.")
    if measures["validation_score"] > progress.best_score:
        progress.best_score, progress.best_step = measures["validation_score"], progress.step
        progress.best_weights = {
            name: weights.to("cpu", copy=True)
            for name, weights in objective.module.state_dict().items()
        }
    return measures


def _log(progress: Progress, steps_per_epoch: int, validation: Measures) -> None:
    recent, progress.unlogged = progress.unlogged, []
    means = {name: sum(step[name] for step in recent) / len(recent) for name in recent[0]}
    point = {"epoch": progress.step / steps_per_epoch, **means, **validation}
    progress.curve.append({"step": progress.step, **point})
    # An epoch of a few steps is over in a moment, and one line says enough.
    if validation or steps_per_epoch >= 100:
        logger.info("  ".join(f"{name} {value:.4g}" for name, value in point.items()))
