"""Two files of summaries, scored against the same references."""

from collections.abc import Sequence
from pathlib import Path

from latsum.cli.comparing.pairing import Paired, shared_ids
from latsum.cli.score import Reading
from latsum.cli.scoring import prepare_rows, read_summaries
from latsum.corpus.break_marks import marks_as_breaks
from latsum.errors import LatsumError
from latsum.rouge.scores import MEASURES
from latsum.text.characters import normalise_letters


def paired_summaries(files: Sequence[Path], reading: Reading, *, may_differ: bool) -> Paired:
    read = [read_summaries(file, reading, needs_references=False) for file in files]
    ids, notes = shared_ids(files, [own for own, _, _ in read], may_differ=may_differ)
    a, b = (
        dict(zip(own, zip(summaries, groups, strict=True), strict=True))
        for own, summaries, groups in read
    )
    references = [_shared(id_, a[id_][1], b[id_][1]) for id_ in ids]
    if not any(map(any, references)):
        read_summaries(files[0], reading)  # its error lists the real columns
        raise LatsumError("Neither file holds a reference. See --reference-column.")

    systems = [[rows[id_][0] for id_ in ids] for rows in (a, b)]
    prepared = prepare_rows(ids, systems, references, reading)

    from latsum.rouge.engines import signature
    from latsum.rouge.fast import score_documents

    f_of_a, f_of_b = (
        dict(zip(MEASURES, 100 * scores[:, :, -1].T, strict=True))
        for scores in (score_documents(r.summaries, r.references, r.language) for r in prepared)
    )
    steps = dict.fromkeys(step for rows in prepared for step in rows.steps)
    signed = "|".join([signature("fast", prepared[0].language), *steps])
    return Paired(f_of_a, f_of_b, notes, signed)


def _shared(id_: str, first: list[str], second: list[str]) -> list[str]:
    if not (any(first) and any(second)):
        return first if any(first) else second
    if first != second and sorted(map(_words, first)) != sorted(map(_words, second)):
        raise LatsumError(
            f"The files give row {id_!r} different references, so their scores would not compare. "
            "Check that the rows match, or keep the references in one file only."
        )
    return first


def _words(text: str) -> list[str]:
    return normalise_letters(marks_as_breaks(text)).split()
