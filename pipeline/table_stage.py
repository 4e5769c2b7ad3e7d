from collections.abc import Iterator
from typing import Any

from latsum.pipeline.stage import Stage
from latsum.pipeline.tables import split_file, stream_column


class TableStage(Stage):
    """A stage whose inputs hold a table for each split."""

    def stream(self, name: str, split: str, column: str) -> Iterator[Any]:
        """A column of one of the stage's inputs."""
        return stream_column(split_file(self.path(name), split), column)
