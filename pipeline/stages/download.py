"""Bring the corpus, from wherever it lies, into one table a split."""

import logging
from collections import Counter
from collections.abc import Iterator
from contextlib import ExitStack
from dataclasses import asdict
from pathlib import Path
from typing import Literal

import pyarrow as pa
from pydantic import Field, NonNegativeInt, PositiveInt

from latsum.corpus.records import SPLITS, Record, Skipped, Split
from latsum.pipeline.stage import Stage
from latsum.pipeline.tables import TEXTS, Row, open_writer, split_file, write_rows
from latsum.section import Section

logger = logging.getLogger(__name__)

DOCUMENTS = pa.schema({"id": pa.string(), "document": pa.string(), "references": TEXTS})
SKIPPED = pa.schema(dict.fromkeys(["split", "id", "file", "reason"], pa.string()))


class DownloadParams(Section):
    source: Literal["tables", "stories", "cnn_dailymail"]
    path: str = Field(min_length=1)
    encoding: str
    document_column: str
    summary_column: str
    id_column: str
    validation_share: float = Field(gt=0, lt=0.5)
    test_share: float = Field(gt=0, lt=0.5)
    seed: NonNegativeInt
    shard_size: PositiveInt


class Download(Stage):
    name = "download"
    sections = {"download": DownloadParams}
    tracked_paths = ("${download.path}",)
    folder = "data/download"

    def produce(self, folder: Path) -> None:
        params = self.params(DownloadParams)
        skipped: list[Row] = []
        kept = Counter[str]()
        pending: dict[str, list[Row]] = {split: [] for split in SPLITS}
        with ExitStack() as stack:
            writers = {
                split: stack.enter_context(open_writer(split_file(folder, split), DOCUMENTS))
                for split in SPLITS
            }

            def write_shard(split: Split) -> None:
                writers[split].write_table(pa.Table.from_pylist(pending[split], DOCUMENTS))
                kept[split] += len(pending[split])
                pending[split].clear()

            for record in _read(params):
                if isinstance(record, Skipped):
                    skipped.append(asdict(record))
                    continue
                pending[record.split].append(asdict(record))
                if len(pending[record.split]) == params.shard_size:
                    write_shard(record.split)
            for split in SPLITS:
                if pending[split]:
                    write_shard(split)

        counts = ", ".join(f"{kept[split]:,} {split}" for split in SPLITS)
        write_rows(folder / "skipped.parquet", SKIPPED, skipped)
        logger.info("Kept %s documents. Skipped %d (see skipped.parquet).", counts, len(skipped))


def _read(params: DownloadParams) -> Iterator[Record | Skipped]:
    from latsum.corpus.cnn_dailymail import read_cnn_dailymail
    from latsum.corpus.folders import read_split_tables
    from latsum.corpus.stories import read_stories

    if params.source == "cnn_dailymail":
        return read_cnn_dailymail()
    if params.source == "stories":
        return read_stories(
            Path(params.path),
            validation_share=params.validation_share,
            test_share=params.test_share,
            seed=params.seed,
            encoding=params.encoding,
        )
    return read_split_tables(
        Path(params.path),
        document_column=params.document_column,
        summary_column=params.summary_column,
        id_column=params.id_column,
        encoding=params.encoding,
    )
