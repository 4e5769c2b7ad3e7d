"""What the stages that train a model share."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Protocol

import pyarrow as pa

from latsum.models.settings import Schedule
from latsum.pipeline.base.stage import Stage
from latsum.pipeline.base.tables import write_table

if TYPE_CHECKING:
    import torch

    from latsum.models.nn.storage import StoredModel
    from latsum.models.nn.training import Objective


class Saved(Protocol):
    def save(self, folder: Path) -> None: ...


class TrainingStage(Stage):
    folder = "data/models/{system}/seed-{seed}"
    is_heavy = True

    def begin(self, schedule: Schedule) -> "torch.device":
        """Call before building the model, whose first weights are random."""
        import torch

        from latsum.models.nn.devices import prepare_device

        torch.manual_seed(int(self.seed))
        return prepare_device(self.device, schedule.threads)

    def fit(
        self,
        model: Saved,
        objective: "Objective",
        schedule: Schedule,
        folder: Path,
        *,
        is_new: bool = False,
    ) -> None:
        """`is_new` says that the first weights are random, so that they are never the ones kept."""
        from latsum.models.nn.training import train

        curve = train(objective, schedule, *self._run(), is_new=is_new)
        _save(model, curve, folder)

    def fit_each(
        self,
        kept: Mapping[str, tuple["StoredModel", Path]],
        objective: "Objective",
        schedule: Schedule,
        *,
        is_new: bool,
    ) -> None:
        """One training, and for each validation score a model and its folder."""
        from latsum.models.nn.training import train_keeping

        keepers = {score: model for score, (model, _) in kept.items()}
        curves = train_keeping(keepers, objective, schedule, *self._run(), is_new=is_new)
        for score, (model, folder) in kept.items():
            _save(model, curves[score], folder)

    def _run(self) -> tuple[int, Path, float]:
        # All code and inputs are in memory by now, so no later edit can reach a checkpoint.
        self.launch.check_unchanged()
        return int(self.seed), self.scratch.checkpoint, self.launch.runtime.checkpoint_seconds


def _save(model: Saved, curve: Sequence[dict[str, float]], folder: Path) -> None:
    folder.mkdir(exist_ok=True)
    model.save(folder)
    # The last point is always a validation, so it has every column.
    columns = {name: [point.get(name) for point in curve] for name in curve[-1]}
    write_table(folder / "curve.parquet", pa.table(columns))
