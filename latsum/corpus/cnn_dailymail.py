"""Hugging Face's copy of CNN/DailyMail (Hermann et al. 2015; See et al. 2017), pinned."""

import os
from dataclasses import dataclass, replace
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq

from latsum.corpus.downloads import fetch
from latsum.corpus.folders import Columns, table_source
from latsum.corpus.records import Split
from latsum.corpus.sources import Corpus
from latsum.corpus.splits import SplitFile
from latsum.errors import LatsumError

REVISION = "96df5e686bee6baa90b8bee7c28b81fa3fa6223d"
_COLUMNS = ("id", "article", "highlights")


@dataclass(frozen=True)
class PublishedSplit:
    rows: int
    checksums: dict[str, str | None]  # SHA-256 by file name, or None where it is not known


PUBLISHED: dict[Split, PublishedSplit] = {
    "train": PublishedSplit(287_113, {f"train-0000{i}-of-00003.parquet": None for i in range(3)}),
    "validation": PublishedSplit(
        13_368,
        {
            "validation-00000-of-00001.parquet": (
                "65a5ccce932b08f050114ce6e3c39355d563fa24f194052bb2f27d1c6c499c91"
            )
        },
    ),
    "test": PublishedSplit(
        11_490,
        {
            "test-00000-of-00001.parquet": (
                "04e322d2634a96dba76bf9a6294fbbe48e0b36abeae43f13d86ba2c3bebffe4e"
            )
        },
    ),
}


def cnn_dailymail_source() -> Corpus:
    """Download whatever the cache lacks."""
    tables = [
        SplitFile(path, path.name, split) for split in PUBLISHED for path in _fetch_split(split)
    ]
    columns = Columns("article", ["highlights"], "id")
    return replace(table_source("CNN/DailyMail", tables, columns, "utf-8"), is_official=True)


def _fetch_split(split: Split) -> list[Path]:
    endpoint = (os.environ.get("HF_ENDPOINT") or "https://huggingface.co").rstrip("/")
    base = f"{endpoint}/datasets/abisee/cnn_dailymail/resolve/{REVISION}/3.0.0"
    published = PUBLISHED[split]
    paths = [
        fetch(f"{base}/{name}", sha256=sha256, check=_check_shard)
        for name, sha256 in published.checksums.items()
    ]
    try:
        rows = sum(_count_rows(path) for path in paths)
        if rows != published.rows:
            raise ValueError(f"{rows:,} rows where {published.rows:,} are published")
    except ValueError as error:
        for path in paths:  # with no checksum, any of them may be the wrong one
            path.unlink()
        raise LatsumError(
            f"Wrong content in {', '.join(published.checksums)} from {base}: {error}. "
            "The cached copies are removed; run again to download them afresh."
        ) from error
    return paths


def _check_shard(path: Path) -> None:
    _count_rows(path)


def _count_rows(path: Path) -> int:
    try:
        metadata = pq.read_metadata(path)
    except (pa.ArrowException, OSError) as error:
        raise ValueError("it is not a whole Parquet file") from error
    if absent := [column for column in _COLUMNS if column not in metadata.schema.names]:
        raise ValueError(f"it has no column {' or '.join(absent)}")
    return int(metadata.num_rows)
