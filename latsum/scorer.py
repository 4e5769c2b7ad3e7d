"""ROUGE for other people's code, such as a training loop. It gives what `latsum score` gives."""

from collections.abc import Iterable, Mapping, Set
from concurrent.futures import ThreadPoolExecutor
from numbers import Integral
from typing import Any

import numpy as np

from latsum.errors import LatsumError
from latsum.preparation import prepare
from latsum.rouge.fast import BATCH_SIZE, score_documents
from latsum.rouge.scores import Floats, Prepared, as_columns, check_references

References = str | Iterable[str]

_LONGEST_FOR_A_THREAD = 20_000  # Ctrl-C reaches only the main thread


def score_pair(
    summary: str, references: References, *, language: str | None = None, literal: bool = False
) -> dict[str, float]:
    """`rouge1_precision` to `rougeL_f`, from 0 to 100, or NaN if the reference is blank.

    With no `language`, the text shows it. With `literal`, the text is read as ROUGE-1.5.5 reads it.
    """
    columns = score_batch([summary], [references], language=language, literal=literal)
    return {name: values.item() for name, values in columns.items()}


def score_batch(
    summaries: Iterable[str],
    references: Iterable[References],
    *,
    language: str | None = None,
    literal: bool = False,
    threads: int = 1,
) -> dict[str, Floats]:
    """As `score_pair`, with an array for each name. The threads change no result."""
    if not isinstance(threads, Integral) or threads < 1:
        raise LatsumError(f"threads is {threads!r}. Give 1 or more.")
    if not isinstance(literal, bool | np.bool_):
        raise LatsumError(f"literal is {literal!r}. Give True or False.")
    for given in (summaries, references):
        if not _is_column(given) or isinstance(given, Set):  # a set has no order to pair rows by
            raise LatsumError(
                f"Expected a list or one column of texts, not a {type(given).__name__}. "
                "For one summary, use score_pair()."
            )
    texts = list(summaries)
    groups = [_listed(group) for group in references]
    check_references(len(texts), groups)
    for row, (summary, group) in enumerate(zip(texts, groups, strict=True), 1):
        for text in (summary, *group):
            if not isinstance(text, str):
                raise LatsumError(f"Row {row} holds a {type(text).__name__} where text is needed.")

    ids = list(map(str, range(1, len(texts) + 1)))
    [rows] = prepare(ids, [texts], groups, language=language, literal=literal)
    return as_columns(rows.for_every_row(_score(rows, int(threads))))


def _score(rows: Prepared, threads: int) -> Floats:
    summaries, references = rows.summaries, rows.references
    if min(threads, len(summaries)) <= 1 or max(map(len, summaries)) > _LONGEST_FOR_A_THREAD:
        return score_documents(summaries, references, rows.language)

    def score_part(start: int) -> Floats:
        part = slice(start, start + size)
        return score_documents(summaries[part], references[part], rows.language)

    size = min(-(-len(summaries) // threads), BATCH_SIZE)
    with ThreadPoolExecutor(threads) as pool:
        return np.concatenate(list(pool.map(score_part, range(0, len(summaries), size))))


def _listed(references: Any) -> list[str]:
    is_one = isinstance(references, str) or not _is_column(references)
    return [references] if is_one else list(references)


def _is_column(value: object) -> bool:
    """A string, a dict and a DataFrame can be looped over too, but not for their texts."""
    is_other = isinstance(value, str | bytes | Mapping) or hasattr(value, "columns")
    return isinstance(value, Iterable) and not is_other and getattr(value, "ndim", 1) > 0
