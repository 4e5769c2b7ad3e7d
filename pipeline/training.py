"""What the stages that train a model share."""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np
import pyarrow as pa

from latsum.models.settings import Schedule
from latsum.pipeline.table_stage import TableStage
from latsum.pipeline.tables import open_table, write_table
from latsum.text.vocabulary import Vocabulary

if TYPE_CHECKING:
    import torch

    from latsum.models.nn.storage import StoredModel
    from latsum.models.nn.training import Objective


class TrainingStage(TableStage):
    is_heavy = True

    def begin(self, schedule: Schedule) -> "torch.device":
        """Call before building the model, whose first weights are random."""
        import torch

        from latsum.models.nn.devices import prepare_device

        torch.manual_seed(int(self.seed))
        return prepare_device(self.device, schedule.threads)

    def read_vectors(self) -> tuple[Vocabulary, np.ndarray]:
        table = open_table(self.path("embeddings") / "vectors.parquet").read()
        vectors = table["vector"].combine_chunks().flatten().to_numpy().reshape(len(table), -1)
        return Vocabulary(table["word"].to_pylist()), vectors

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
