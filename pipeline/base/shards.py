"""Stages that treat each document on its own. Each shard is a Luigi task that outlives a crash."""

import logging
from collections.abc import Iterable
from pathlib import Path
from typing import Any, ClassVar, NoReturn

import luigi
import pyarrow as pa

from latsum.corpus.records import SPLITS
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

    def shards(self, split: str) -> list["Shard"]:
        count = open_table(split_file(self.path("documents"), split)).num_row_groups
        stage = {"stage_type": type(self), "stage_arguments": self.param_kwargs}
        return [Shard(**stage, split=split, index=index, count=count) for index in range(count)]

    def requires(self) -> list["Shard"]:
        return [shard for split in self.splits for shard in self.shards(split)]

    def produce(self, folder: Path) -> None:
        for split in self.splits:
            with open_writer(split_file(folder, split), self.schema) as writer:
                for shard in self.shards(split):
                    writer.write_table(open_table(shard.file).read())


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
            done = len(list(self.file.parent.glob(f"{self.split}-*.parquet")))
            logger.info("%s, %s: %d of %d shards", self.stage.label, self.split, done, self.count)

    def on_failure(self, exception: BaseException) -> NoReturn:
        self.stage.on_failure(exception)
