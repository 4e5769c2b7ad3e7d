"""Stages that treat each document on its own. Each shard is a Luigi task that outlives a crash."""

import logging
from collections.abc import Iterable
from pathlib import Path
from typing import Any, ClassVar, NoReturn

import luigi
import pyarrow as pa

from latsum.corpus.records import SPLITS
from latsum.durations import time_left
from latsum.pipeline.base.stage import Stage
from latsum.pipeline.base.tables import (
    Row,
    open_table,
    open_writer,
    read_shard,
    split_file,
    write_rows,
)
from latsum.whole_files import writing_whole

logger = logging.getLogger(__name__)


class ShardedStage(Stage):
    """Writes a table for each split. Its input `documents` says how many shards there are."""

    schema: ClassVar[pa.Schema]
    splits: ClassVar[tuple[str, ...]] = SPLITS

    def rows(self, shard: "Shard") -> Iterable[Row]:
        raise NotImplementedError

    def shard_count(self, split: str) -> int:
        return int(open_table(split_file(self.path("documents"), split)).num_row_groups)

    def shards(self, split: str) -> list["Shard"]:
        count = self.shard_count(split)
        stage = {"stage_type": type(self), "stage_arguments": self.param_kwargs}
        return [Shard(**stage, split=split, index=index, count=count) for index in range(count)]

    def requires(self) -> list["Shard"]:
        return [shard for split in self.splits for shard in self.shards(split)]

    def produce(self, folder: Path) -> None:
        for split in self.splits:
            schema = self.labelled(self.schema.empty_table(), split).schema
            with open_writer(split_file(folder, split), schema) as writer:
                for shard in self.shards(split):
                    writer.write_table(self.labelled(open_table(shard.file).read(), split))


class Shard(luigi.Task):
    stage_type = luigi.TaskParameter[ShardedStage]()
    stage_arguments = luigi.DictParameter[dict[str, str]]()
    split = luigi.StrParameter()
    index = luigi.IntParameter()
    count = luigi.IntParameter()

    @property
    def stage(self) -> ShardedStage:
        return self.stage_type(**self.stage_arguments)

    @property
    def file(self) -> Path:
        return self.stage.scratch.folder / f"{self.split}-{self.index}.parquet"

    def read(self, name: str, *columns: str) -> list[list[Any]]:
        """This shard's rows of one of the stage's inputs, as a list for each column."""
        return read_shard(split_file(self.stage.path(name), self.split), self.index, *columns)

    def output(self) -> luigi.LocalTarget:
        return luigi.LocalTarget(self.file)

    def run(self) -> None:
        with writing_whole(self.file) as partial:
            write_rows(partial, self.stage.schema, self.stage.rows(self))
            self.stage.launch.check_unchanged()
        if self.count > 1:
            self._tell_progress()

    def _tell_progress(self) -> None:
        """By the files' times, since other processes make shards too."""
        stage = self.stage
        began = Path(stage.launch_file).stat().st_mtime
        ends = [file.stat().st_mtime for file in self.file.parent.glob("*-*.parquet")]
        total, made = sum(map(stage.shard_count, stage.splits)), sum(end >= began for end in ends)
        left = time_left(max(ends) - began, made, total - len(ends))
        logger.info("%s: %d of %d shards%s.", stage.label, len(ends), total, left)

    def on_failure(self, exception: BaseException) -> NoReturn:
        self.stage.on_failure(exception)
