"""Bring the corpus, from wherever it lies, into one table a split."""

import logging
from collections import Counter
from contextlib import ExitStack
from dataclasses import asdict
from pathlib import Path
from typing import Annotated

import pyarrow as pa
from pydantic import Field, NonNegativeInt, PositiveInt

from latsum.corpus.records import SPLITS, Skipped, Split
from latsum.corpus.sources import Corpus, Draw, Overlap, read_corpus
from latsum.errors import LatsumError
from latsum.pipeline.base.stage import Stage
from latsum.pipeline.base.tables import TEXTS, Row, open_writer, split_file, write_rows
from latsum.pipeline.stages.corpus.tokenized import SourceParams

logger = logging.getLogger(__name__)

_BLOCK = pa.struct(
    {
        "kind": pa.string(),
        **dict.fromkeys(["start", "end", "level"], pa.int32()),
        "runs_on": pa.bool_(),
    }
)
DOCUMENTS = pa.schema(
    {"id": pa.string(), "document": pa.string(), "references": TEXTS, "blocks": pa.list_(_BLOCK)}
)
SKIPPED = pa.schema(dict.fromkeys(["split", "id", "file", "reason"], pa.string()))
OVERLAPS = pa.schema(dict.fromkeys(Overlap._fields, pa.string()))


class DownloadParams(SourceParams):
    path: str = Field("data/sample", min_length=1)
    encoding: str = "utf-8"
    document_column: str = "article"
    file_column: str | None = None
    """in its place, a column that names PDF, DOCX, HTML or text files within `path`"""
    summary_column: str | Annotated[list[str], Field(min_length=1)] = "highlights"
    """or a list of columns, for several references"""
    id_column: str | None = "id"
    """null to make ids"""
    split_column: str | None = None
    """a column that says train, validation or test"""
    validation_share: float = Field(0.1, gt=0, lt=0.5)
    """these three draw the splits that the corpus lacks"""
    test_share: float = Field(0.1, gt=0, lt=0.5)
    seed: NonNegativeInt = 1
    shard_size: PositiveInt = 2000
    """documents in each piece of resumable work, in every later stage"""


class Download(Stage):
    name = "download"
    sections = {"download": DownloadParams}
    sources = ("download.path",)
    folder = "data/download"
    side_outputs = {"skipped": "data/skipped.parquet", "overlaps": "data/overlaps.parquet"}

    def produce(self, folder: Path) -> None:
        params = self.params(DownloadParams)
        draw = Draw(params.validation_share, params.test_share, params.seed)
        corpus = read_corpus(_source(params, draw), draw)
        skipped: list[Row] = []
        kept = Counter[str]()
        pending: dict[str, list[Row]] = {split: [] for split in SPLITS}
        schema = self.labelled(DOCUMENTS.empty_table(), "").schema
        with ExitStack() as stack:
            writers = {
                split: stack.enter_context(open_writer(split_file(folder, split), schema))
                for split in SPLITS
            }

            def write_shard(split: Split) -> None:
                table = pa.Table.from_pylist(pending[split], DOCUMENTS)
                writers[split].write_table(self.labelled(table, split))
                kept[split] += len(pending[split])
                pending[split].clear()

            for record in corpus:
                if isinstance(record, Skipped):
                    skipped.append(asdict(record))
                    continue
                pending[record.split].append(vars(record))
                if len(pending[record.split]) == params.shard_size:
                    write_shard(record.split)
            for split in SPLITS:
                if pending[split]:
                    write_shard(split)

        counts = ", ".join(f"{kept[split]:,} {split}" for split in SPLITS)
        write_rows(self.beside(folder, "skipped"), SKIPPED, skipped)
        write_rows(self.beside(folder, "overlaps"), OVERLAPS, map(Overlap._asdict, corpus.overlaps))
        logger.info("Kept %s documents.", counts)
        for reason, count in Counter(row["reason"] for row in skipped).items():
            logger.info("Skipped %s: %s (see data/skipped.parquet).", f"{count:,}", reason)
        if corpus.source.is_official and corpus.overlaps:
            logger.info(
                "The official split is kept whole. Documents with a copy in an earlier split: %s "
                "(see data/overlaps.parquet).",
                f"{len(corpus.overlaps):,}",
            )


def _source(params: DownloadParams, draw: Draw) -> Corpus:
    from latsum.corpus.cnn_dailymail import cnn_dailymail_source
    from latsum.corpus.folders import Columns, split_tables, table_source
    from latsum.corpus.formats.stories import story_source
    from latsum.corpus.layouts import find_layout
    from latsum.corpus.mixture import mixed_source

    path, summary = Path(params.path), params.summary_column
    summaries = [summary] if isinstance(summary, str) else summary
    document, names_files = params.file_column or params.document_column, bool(params.file_column)
    columns = Columns(document, summaries, params.id_column, params.split_column, names_files)
    if params.source == "cnn_dailymail":
        return cnn_dailymail_source()
    if params.is_mixture:
        return mixed_source(path, columns, params.encoding, draw)
    if params.source == "stories":
        return story_source(path, params.encoding)
    if params.source == "tables":
        return table_source(params.path, split_tables(path), columns, params.encoding, path)
    layout = find_layout(path)
    if layout.kind == "parallel" and not path.is_dir():
        raise LatsumError(
            f"download.path is {path}, so DVC would miss a change to the other file of the pair. "
            "Name a folder that holds both."
        )
    if names_files and not path.is_dir():
        raise LatsumError(
            f"download.path is {path}, so DVC would miss a change to the files that it names. "
            "Name a folder that holds the table and those files."
        )
    return layout.source(columns, params.encoding, path)
