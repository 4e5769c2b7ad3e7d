"""Tables of summaries that were made elsewhere."""

import re
from pathlib import Path

from latsum.corpus.formats.stories import is_hidden
from latsum.corpus.formats.tables import is_table, read_rows
from latsum.errors import LatsumError


def summary_files(path: Path) -> dict[str, Path]:
    """One file, or each table in a folder, by a name that is safe as a key and as a folder."""
    listed = sorted(path.iterdir()) if path.is_dir() else []
    tables = [file for file in listed if is_table(file) and not is_hidden(file.name)]
    if path.is_dir() and not tables:
        raise LatsumError(f"{path} holds no table of summaries, such as a .csv or .parquet file.")
    named: dict[str, Path] = {}
    for file in tables or [path]:
        name = re.sub(r"\W+", "_", file.stem.lower())
        if named.setdefault(name, file) != file:
            raise LatsumError(f"{named[name]} and {file} would both be {name!r}. Rename one.")
    return named


def read_summaries(
    file: Path, id_column: str, summary_column: str, encoding: str
) -> dict[str, str]:
    """Each id's summary, which may be empty."""
    summaries: dict[str, str] = {}
    places: dict[str, str] = {}
    for row in read_rows(file, [id_column, summary_column], encoding=encoding):
        if not (id_ := row.text(id_column).strip()):
            raise LatsumError(f"{row.place} has no id.")
        if id_ in places:
            raise LatsumError(
                f"The id {id_!r} appears twice: in {places[id_]}, and in {row.place}."
            )
        summaries[id_], places[id_] = row.document(summary_column), row.place
    if not summaries:
        raise LatsumError(f"{file} has no rows.")
    return summaries
