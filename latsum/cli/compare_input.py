"""What `latsum compare` reads. Either kind gives two tables of F1, [documents, measures]."""

from collections import Counter
from pathlib import Path

from latsum.cli.score_input import check_texts, read_summaries
from latsum.cli.score_options import Reading
from latsum.errors import LatsumError
from latsum.rouge.scores import Floats

# By id: a summary, and its references.
Rows = dict[str, tuple[str, list[str]]]


def of_systems(*names: str) -> list[Floats]:
    """On the report's split. A name without a seed stands for the mean of its seeds."""
    from latsum.pipeline.exploring import open_run

    run = open_run()
    tables: dict[str, Floats] = {}
    for name, system in run.systems.items():
        seeds = zip(system.tables, system.f_by_seed, strict=True)
        tables |= {name: system.f} | {f"{name}@{seed}": f for seed, f in seeds}
    for name in names:
        if name not in tables:
            raise LatsumError(
                f"{name} is neither a file nor a system with {run.split} scores. "
                f"Those are: {', '.join(run.systems) or 'none, until `dvc repro` has run'}."
            )
    return [tables[name] for name in names]


def of_files(first: Path, second: Path, reading: Reading) -> list[Floats]:
    for file in (first, second):
        if not file.is_file():
            raise LatsumError(
                f"There is no file {file}. Give two files or, in a project, two of its systems."
            )
    a, b = _rows(first, reading), _rows(second, reading)
    for file, own, other in ((first, a, b), (second, b, a)):
        if missing := [id_ for id_ in other if id_ not in own]:
            raise LatsumError(
                f"{file} lacks {len(missing):,} of the other file's rows, such as {missing[0]!r}. "
                "Rows are paired by their id, or without one by their number."
            )
    ids = sorted(a)  # so that the order of the rows changes nothing
    references = [_shared(id_, a[id_][1], b[id_][1]) for id_ in ids]
    if not any(map(any, references)):
        read_summaries(first, reading)  # its error lists the real columns
        raise LatsumError("Neither file holds a reference. See --reference-column.")

    from latsum.rouge.fast import score_documents

    tables = []
    for rows in (a, b):
        summaries = [rows[id_][0] for id_ in ids]
        check_texts(ids, summaries, references, reading.language)
        tables.append(100 * score_documents(summaries, references, reading.language)[:, :, -1])
    return tables


def _rows(file: Path, reading: Reading) -> Rows:
    ids, summaries, references = read_summaries(file, reading, needs_references=False)
    ((id_, count),) = Counter(ids).most_common(1)
    if count > 1:
        raise LatsumError(f"{file} has the id {id_!r} {count} times, so its rows cannot be paired.")
    return dict(zip(ids, zip(summaries, references, strict=True), strict=True))


def _shared(id_: str, first: list[str], second: list[str]) -> list[str]:
    if not (any(first) and any(second)):
        return first if any(first) else second
    if sorted(map(str.split, first)) != sorted(map(str.split, second)):
        raise LatsumError(
            f"The files give row {id_!r} different references, so their scores would not compare. "
            "Check that the rows match, or keep the references in one file only."
        )
    return first
