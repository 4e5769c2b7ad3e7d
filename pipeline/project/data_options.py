"""From what `latsum init` is told about a corpus to the `download` params that read it."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

from latsum.corpus.folders import Columns
from latsum.corpus.formats.tables import read_rows, read_whole_table
from latsum.corpus.layouts import Layout
from latsum.corpus.records import SPLITS
from latsum.corpus.sources import Corpus, Draw, reason_to_skip, without_copies
from latsum.corpus.splits import split_called
from latsum.errors import LatsumError

ROWS_JUDGED = 200
LARGE_CORPUS = 20_000
_SEEDS_TRIED = 100


@dataclass(frozen=True)
class DataOptions:
    path: Path
    document_column: str | None = None
    summary_columns: Sequence[str] = ()
    # None looks for a column named `id` or `split`; the empty string uses none.
    id_column: str | None = None
    split_column: str | None = None
    # None has these two found from the training documents.
    language: str | None = None
    sentence_per_line: bool | None = None
    encoding: str = "utf-8"
    file_column: str | None = None  # in place of `document_column`
    abbreviations: Sequence[str] = ()


def choose_columns(layout: Layout, options: DataOptions) -> Columns:
    if layout.kind != "tables":
        if options.id_column or options.split_column:
            raise LatsumError(f"{layout.path} is not a table, so it has no id or split column.")
        if options.file_column:
            raise LatsumError(f"{layout.path} is not a table, so it has no column of files.")
        return Columns("", [])
    if options.document_column and options.file_column:
        raise LatsumError("Give --document-column or --file-column, and not both.")
    document_column = options.document_column or options.file_column
    first = layout.files[0].path
    if not (document_column and options.summary_columns):
        names = read_whole_table(first, [], encoding=options.encoding).columns
        raise LatsumError(
            "Say what to read with --document-column (or --file-column) and --summary-column. "
            f"The columns of {first} are: {', '.join(repr(name[:60]) for name in names)}."
        )

    named = [document_column, *options.summary_columns]
    required = [*named, *filter(None, [options.id_column, options.split_column])]
    rows = read_rows(first, required, ["id", "split"], encoding=options.encoding)
    opening = list(islice(rows, ROWS_JUDGED))
    id_column, split_column = options.id_column, options.split_column
    if id_column is None and any("id" in row.cells for row in opening):
        id_column = "id"
    names_splits = any(split_called(str(row.cells.get("split"))) for row in opening)
    if split_column is None and names_splits and layout.files[0].split is None:
        split_column = "split"
    return Columns(
        named[0], named[1:], id_column or None, split_column or None, bool(options.file_column)
    )


def choose_draw(source: Corpus) -> Draw:
    """Shares large enough to tell systems apart, and a seed that leaves no split empty."""
    if source.given >= {"validation", "test"}:
        return Draw(0.15, 0.15, seed=1)
    usable = (example for example in source.examples() if not reason_to_skip(example))
    drawn = (example for example in usable if example.split in (None, "train"))
    opening = list(islice(drawn, ROWS_JUDGED))
    size = len(opening) + sum(1 for _ in islice(drawn, LARGE_CORPUS))
    share = 0.05 if size > LARGE_CORPUS else 0.15

    needed = {split for split in SPLITS if split == "train" or split not in source.given}
    opening = without_copies(opening)
    for seed in range(1, _SEEDS_TRIED + 1):
        draw = Draw(share, share, seed)
        if needed <= {draw.split(example, source.given) for example in opening}:
            return draw
    return Draw(share, share, seed=1)  # reading the corpus will say which split is empty
