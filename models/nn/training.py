"""The one training loop. A run that is killed and restarted equals an unbroken one."""

import logging
import math
import time
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Protocol, runtime_checkable

import numpy as np
import torch
from torch import Tensor, nn

from latsum.durations import time_left
from latsum.models.nn.batches import shuffled
from latsum.models.nn.checkpoint import Trained, load_checkpoint, save_checkpoint
from latsum.models.nn.devices import device_of, precision_for, prefetched
from latsum.models.nn.divergence import check_loss, check_weights, diverged
from latsum.models.nn.layers import WordEmbedding
from latsum.models.nn.muon import Muon
from latsum.models.settings import Schedule

logger = logging.getLogger(__name__)

CURVE_POINTS_PER_EPOCH = 10
WATCHED_BATCHES = 4
SCORE = "validation_score"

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
        """Those examples on the CPU. Tensors, in tuples or alone, are moved to the device."""

    def loss(self, batch: Any) -> tuple[Tensor, Measures]:
        """The loss to minimise, and the figures to log. The batch is now on the device."""

    def validate(self) -> Measures:
        """Figures to log. The weights with the highest `validation_score` are kept."""


@runtime_checkable
class Collapsible(Protocol):
    """An objective that can be met in a useless way."""

    def collapse(self, curve: Sequence[Measures]) -> str | None:
        """What went wrong and what to change, if the latest validation shows a collapse."""


class AnyScale:
    """An objective whose weights and loss may grow to any finite size without having diverged."""


@dataclass
class Progress:
    step: int = 0
    is_over: bool = False
    curve: list[Measures] = field(default_factory=list)
    this_epoch: list[Measures] = field(default_factory=list)  # each step's figures
    first_loss: float | None = None
    # For each score that chooses weights: the best point of the curve, and the weights there.
    best_points: dict[str, Measures] = field(default_factory=dict)
    best_weights: dict[str, dict[str, Tensor]] = field(default_factory=dict)


def train(
    objective: Objective,
    schedule: Schedule,
    seed: int,
    checkpoint: Path,
    checkpoint_seconds: float = 60,
    *,
    is_new: bool = False,
) -> list[Measures]:
    """Train, leave the best weights in `objective.module`, and return the curve.

    The first weights compete too, so fine-tuning does no harm. Those of a model that `is_new` are
    random, and could win only by luck.
    """
    keepers = {SCORE: objective.module}
    return train_keeping(
        keepers, objective, schedule, seed, checkpoint, checkpoint_seconds, is_new=is_new
    )[SCORE]


def train_keeping(
    keepers: Mapping[str, nn.Module],
    objective: Objective,
    schedule: Schedule,
    seed: int,
    checkpoint: Path,
    checkpoint_seconds: float = 60,
    *,
    is_new: bool = False,
) -> dict[str, list[Measures]]:
    """Train once, and leave in each of `keepers` the weights that were best by its score.

    A keeper is `objective.module` or has its shape. Its curve marks the point that it kept. For a
    score named `x_validation_score`, that curve has the figures named `x_...` as its plain ones.
    """
    run = _Run(objective, schedule, seed, list(keepers))
    run.finish(checkpoint, checkpoint_seconds, is_new=is_new)
    progress, curves = run.progress, {}
    for score, module in keepers.items():
        module.load_state_dict(progress.best_weights[score])
        module.eval()
        best = progress.best_points[score]
        if best["step"]:
            logger.info("Kept the weights of epoch %.2f, by %s.", best["epoch"], score)
        else:
            logger.warning("Training never raised %s, so the first weights are kept.", score)
        own = (_own_figures(point, score, keepers) for point in progress.curve)
        curves[score] = [{**point, "kept": point["step"] == best["step"]} for point in own]
    return curves


def _own_figures(point: Measures, score: str, scores: Iterable[str]) -> Measures:
    prefix = score.removesuffix(SCORE)
    prefixes = tuple(each.removesuffix(SCORE) for each in scores if each != SCORE)
    plain = {name: value for name, value in point.items() if not name.startswith(prefixes)}
    return {name: point.get(prefix + name, value) for name, value in plain.items()}


class _Run:
    def __init__(
        self, objective: Objective, schedule: Schedule, seed: int, scores: Sequence[str]
    ) -> None:
        self.objective, self.schedule, self.seed, self.scores = objective, schedule, seed, scores
        self.module, self.device = objective.module, device_of(objective.module)
        self.optimizer = _optimizer(self.module, schedule)
        self.first_rates = [group["lr"] for group in self.optimizer.param_groups]
        self.precision = precision_for(self.device)
        self.steps = math.ceil(len(objective.lengths) / schedule.batch_size)  # in an epoch
        self.validated = _evenly_spaced(self.steps, schedule.validations_per_epoch)
        self.logged = self.validated | _evenly_spaced(self.steps, CURVE_POINTS_PER_EPOCH)
        self.has_known_scale = not isinstance(objective, AnyScale)
        self.progress = Progress()
        self.began = time.monotonic(), 0  # when this process took its first step, and which

    def finish(self, checkpoint: Path, checkpoint_seconds: float, *, is_new: bool) -> None:
        trained = Trained(self.module, self.optimizer, self.precision.scaler)
        if checkpoint.exists():
            self.progress = Progress(**load_checkpoint(checkpoint, trained))
            logger.info("Going on from step %d.", self.progress.step)
        else:
            self._add_point({}, validate=True)
            if is_new:
                self.progress.best_points.clear()
            self.progress.first_loss = self._watched_loss() if self.has_known_scale else None

        progress, saved_at = self.progress, time.monotonic()
        self.began = saved_at, progress.step
        while not progress.is_over:
            epoch, done = divmod(progress.step, self.steps)
            batches = prefetched(self.objective.batch, self._batches(epoch)[done:], self.device)
            for place, batch in enumerate(batches, start=done):
                progress.this_epoch.append(self._update(batch))
                progress.step += 1
                if place in self.logged:
                    self._take_stock(place)
                if progress.is_over or time.monotonic() - saved_at >= checkpoint_seconds:
                    save_checkpoint(checkpoint, trained, vars(progress))
                    saved_at = time.monotonic()
                if progress.is_over:
                    break

    def _batches(self, epoch: int) -> list[np.ndarray]:
        random = np.random.default_rng([self.seed, epoch])
        return shuffled(self.objective.lengths, self.schedule.batch_size, random)

    def _update(self, batch: Any) -> Measures:
        optimizer, scaler, schedule = self.optimizer, self.precision.scaler, self.schedule
        step = self.progress.step
        share = min(1, (step + 1) / (schedule.warmup_steps + 1))
        if schedule.lr_decay:
            share *= 1 - step / (self.steps * schedule.epochs)
        for group, rate in zip(optimizer.param_groups, self.first_rates, strict=True):
            group["lr"] = rate * share
        self.module.train()
        with self.precision.autocast:
            loss, measures = self.objective.loss(batch)
        optimizer.zero_grad()
        scaler.scale(loss).backward()
        scaler.unscale_(optimizer)
        norm = nn.utils.clip_grad_norm_(self.module.parameters(), schedule.clip_norm)
        if torch.isfinite(loss.detach() + norm):
            optimizer.step()
        elif not torch.isfinite(loss) or scaler.get_scale() <= 1:  # or else the scale was too high
            raise diverged("the loss or its gradient is no longer finite", schedule.lr)
        scaler.update()
        return measures

    def _take_stock(self, place: int) -> None:
        progress, objective = self.progress, self.objective
        if self.has_known_scale:
            check_weights(self.module, self.schedule.lr)
        recent = _means(progress.this_epoch[int(progress.curve[-1]["step"]) - progress.step :])
        self._add_point(recent, validate=place in self.validated)
        if place == self.steps - 1:
            self._end_epoch()
        if (
            place in self.validated
            and isinstance(objective, Collapsible)
            and (collapse := objective.collapse(progress.curve))
        ):
            logger.warning("Training stopped at epoch %.2f. %s", self._epoch(), collapse)
            progress.is_over = True

    def _end_epoch(self) -> None:
        progress, epochs = self.progress, self.schedule.epochs
        means = _means(progress.this_epoch).items()
        figures = ", ".join(f"{name} {value:.4g}" for name, value in means)
        logger.info("Epoch %d of %d: mean %s.", self._epoch(), epochs, figures)
        if progress.first_loss is not None and (loss := self._watched_loss()) is not None:
            check_loss(loss, progress.first_loss, self.schedule.lr)
        progress.this_epoch, progress.is_over = [], progress.step == self.steps * epochs

    def _time_left(self) -> str:
        (began, first), step = self.began, self.progress.step
        remaining = self.steps * self.schedule.epochs - step
        return time_left(time.monotonic() - began, step - first, remaining)

    def _epoch(self) -> float:
        return self.progress.step / self.steps

    @torch.no_grad()
    def _watched_loss(self) -> float | None:
        """Of a few fixed batches. An objective that samples its rewards reports no loss."""
        self.module.eval()
        batches = prefetched(self.objective.batch, self._batches(0)[:WATCHED_BATCHES], self.device)
        with torch.random.fork_rng(devices=[]):
            return _means([self.objective.loss(batch)[1] for batch in batches]).get("loss")

    def _add_point(self, training: Measures, *, validate: bool) -> None:
        point = {"epoch": self._epoch(), **training, **(self._validate() if validate else {})}
        # An epoch of a few steps is over in a moment, and one line says enough.
        if validate or self.steps >= 100:
            figures = "  ".join(f"{name} {value:.4g}" for name, value in point.items())
            logger.info("%s%s", figures, self._time_left())
        self.progress.curve.append({"step": self.progress.step, **point})
        if validate:
            self._keep_if_best(self.progress.curve[-1])

    @torch.no_grad()
    def _validate(self) -> Measures:
        self.module.eval()
        return self.objective.validate()

    def _keep_if_best(self, point: Measures) -> None:
        best_points = self.progress.best_points
        for score in self.scores:
            if not math.isfinite(point[score]):
                raise diverged("the validation score is no longer finite", self.schedule.lr)
            if score not in best_points or point[score] > best_points[score][score]:
                best_points[score] = point
                self.progress.best_weights[score] = {
                    name: weights.to("cpu", copy=True)
                    for name, weights in self.module.state_dict().items()
                }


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


def _means(steps: Sequence[Measures]) -> Measures:
    return {name: sum(step[name] for step in steps) / len(steps) for name in steps[0]}
