"""ROUGE for other people's code, such as a training loop. It equals ROUGE-1.5.5 in every digit."""

from collections.abc import Iterable, Mapping
from concurrent.futures import ThreadPoolExecutor
from typing import Any

import numpy as np

from latsum.errors import LatsumError
from latsum.languages import check_language
from latsum.rouge.fast import score_documents
from latsum.rouge.scores import Floats, as_columns, check_references

References = str | Iterable[str]


def score_pair(summary: str, references: References, *, language: str = "en") -> dict[str, float]:
    """`rouge1_precision` to `rougeL_f`, from 0 to 100. A newline is a sentence break."""
    columns = score_batch([summary], [references], language=language)
    return {name: values.item() for name, values in columns.items()}


def score_batch(
    summaries: Iterable[str],
    references: Iterable[References],
    *,
    language: str = "en",
    threads: int = 1,
) -> dict[str, Floats]:
    """As `score_pair`, with an array for each name. The threads change no result."""
    check_language(language)
    if not isinstance(threads, int) or threads < 1:
        raise LatsumError(f"threads is {threads!r}. Give 1 or more.")
    for given in (summaries, references):
        if not _is_column(given):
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

    if min(threads, len(texts)) <= 1:
        return as_columns(score_documents(texts, groups, language))
    size = -(-len(texts) // threads)
    parts = [slice(start, start + size) for start in range(0, len(texts), size)]
    with ThreadPoolExecutor(threads) as pool:
        scores = pool.map(lambda part: score_documents(texts[part], groups[part], language), parts)
        return as_columns(np.concatenate(list(scores)))


def _listed(references: Any) -> list[str]:
    is_one = isinstance(references, str) or not _is_column(references)
    return [references] if is_one else list(references)


def _is_column(value: object) -> bool:
    """A string, a dict and a DataFrame can be looped over too, but not for their texts."""
    is_other = isinstance(value, str | bytes | Mapping) or hasattr(value, "columns")
    return isinstance(value, Iterable) and not is_other
