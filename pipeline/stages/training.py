"""What the stages that train a model share."""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

import pyarrow as pa

from latsum.models.settings import Schedule
from latsum.pipeline.base.stage import Stage
from latsum.pipeline.base.tables import write_table

if TYPE_CHECKING:
    import torch

    from latsum.models.nn.storage import StoredModel
    from latsum.models.nn.training import Objective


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
        self, model: "StoredModel", objective: "Objective", schedule: Schedule, folder: Path
    ) -> None:
        from latsum.models.nn.training import train

        # All code and inputs are in memory by now, so no later edit can reach a checkpoint.
        self.launch.check_unchanged()
        curve = train(
            objective,
            schedule,
            int(self.seed),
            self.scratch.checkpoint,
            self.launch.runtime.checkpoint_seconds,
        )
        model.save(folder)
        write_table(folder / "curve.parquet", _curve_table(curve))


def _curve_table(curve: Sequence[dict[str, float]]) -> pa.Table:
    # The last point is always a validation, so it has every column.
    return pa.table({name: [point.get(name) for point in curve] for name in curve[-1]})
