"""Scores for other people's code, such as a training loop. It gives what `latsum score` gives."""

from collections.abc import Iterable, Mapping, Set
from concurrent.futures import ThreadPoolExecutor
from numbers import Integral
from typing import Any

import numpy as np

from latsum.errors import LatsumError
from latsum.measures.catalogue import choose
from latsum.preparation import prepare
from latsum.rouge.fast import BATCH_SIZE, score_documents
from latsum.rouge.scores import Floats, Prepared, as_columns, check_references
from latsum.rouge.variants import PLAIN, Variant

References = str | Iterable[str]

_LONGEST_FOR_A_THREAD = 20_000  # Ctrl-C reaches only the main thread


def score_pair(
    summary: str,
    references: References,
    *,
    language: str | None = None,
    literal: bool = False,
    su4: bool = False,
    limit_words: int | None = None,
    limit_bytes: int | None = None,
    metrics: str | Iterable[str] = (),
    document: str | None = None,
) -> dict[str, float]:
    """`rouge1_precision` to `rougeL_f`, from 0 to 100, or NaN if the reference is blank.

    With no `language`, the text shows it. With `literal`, the text is read as ROUGE-1.5.5 reads it.
    `metrics` adds other measures, each as `NAME` or `NAME:MODEL`. `entailment` reads `document`.
    """
    columns = score_batch(
        [summary],
        [references],
        language=language,
        literal=literal,
        su4=su4,
        limit_words=limit_words,
        limit_bytes=limit_bytes,
        metrics=metrics,
        documents=None if document is None else [document],
    )
    return {name: values.item() for name, values in columns.items()}


def score_batch(
    summaries: Iterable[str],
    references: Iterable[References],
    *,
    language: str | None = None,
    literal: bool = False,
    threads: int = 1,
    su4: bool = False,
    limit_words: int | None = None,
    limit_bytes: int | None = None,
    metrics: str | Iterable[str] = (),
    documents: Iterable[str] | None = None,
) -> dict[str, Floats]:
    """As `score_pair`, with an array for each name. The threads change no result."""
    if not isinstance(threads, Integral) or threads < 1:
        raise LatsumError(f"threads is {threads!r}. Give 1 or more.")
    for name, switch in (("literal", literal), ("su4", su4)):
        if not isinstance(switch, bool | np.bool_):
            raise LatsumError(f"{name} is {switch!r}. Give True or False.")
    variant = Variant(bool(su4), limit_words, limit_bytes)
    choices = choose(list(map(str, _listed(metrics))))
    for given in (summaries, references, () if documents is None else documents):
        if not _is_column(given) or isinstance(given, Set):  # a set has no order to pair rows by
            raise LatsumError(
                f"Expected a list or one column of texts, not a {type(given).__name__}. "
                "For one summary, use score_pair()."
            )
    texts = list(summaries)
    groups = [_listed(group) for group in references]
    check_references(len(texts), groups)
    sources = None if documents is None else list(documents)
    if sources is not None and len(sources) != len(texts):
        raise LatsumError(f"There are {len(texts):,} rows but {len(sources):,} documents.")
    for row, (summary, group) in enumerate(zip(texts, groups, strict=True), 1):
        for text in (summary, *group, sources[row - 1] if sources else ""):
            if not isinstance(text, str):
                raise LatsumError(f"Row {row} holds a {type(text).__name__} where text is needed.")

    ids = list(map(str, range(1, len(texts) + 1)))
    [rows] = prepare(ids, [texts], groups, language=language, literal=literal, variant=variant)
    columns = as_columns(rows.for_every_row(_score(rows, int(threads), variant)))
    if choices:
        from latsum.measures.scoring import measure_rows

        for measured in measure_rows(choices, rows, sources, literal=literal).values():
            columns |= measured.columns
    return columns


def _score(rows: Prepared, threads: int, variant: Variant) -> Floats:
    if variant != PLAIN:
        from latsum.rouge import fast_variants

        texts = rows.as_written()
        return fast_variants.score_documents(*texts, rows.language, variant, rows.foreign)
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
