"""Training pairs for the compressor: each highlight with the sentence most like it."""

from collections.abc import Sequence
from itertools import chain

import numpy as np

from latsum.errors import LatsumError
from latsum.rouge.encoding import encode, offsets
from latsum.rouge.fast import count_pairs
from latsum.rouge.scores import MEASURES, Measure, check_lists, measure_weights, ratio

_TOLERANCE = 1e-12  # equal fractions can differ in their last bit


def best_sources(
    documents: Sequence[Sequence[str]],
    highlights: Sequence[Sequence[str]],
    measures: Sequence[Measure],
    language: str = "en",
) -> list[list[tuple[int, float]]]:
    """For each document and highlight, the best sentence's index and its unrounded mean F.

    Ties go to the earliest sentence, so a highlight that shares nothing gets `(0, 0.0)`.
    """
    check_lists(len(documents), documents, "sentences")
    check_lists(len(documents), highlights, "highlights")
    weights = np.array(measure_weights(measures, MEASURES))
    groups = [*documents, *highlights]
    starts = offsets([len(group) for group in groups])
    # Each text is one sentence, even if it was wrapped over several lines.
    texts = encode([text.replace("\n", " ") for text in chain.from_iterable(groups)], language)

    sources: list[list[tuple[int, float]]] = []
    for row, (sentences, targets) in enumerate(zip(documents, highlights, strict=True)):
        if len(targets) == 0:
            sources.append([])
            continue
        if len(sentences) == 0:
            raise LatsumError(f"Row {row + 1} has highlights but no sentences. Leave it out.")
        target, sentence = np.divmod(np.arange(len(targets) * len(sentences)), len(sentences))
        counts = count_pairs(texts, starts[row] + sentence, starts[len(documents) + row] + target)
        f = ratio(2 * counts.hits, counts.summary + counts.reference)
        scores = (f * weights).sum(axis=1).reshape(len(targets), len(sentences))
        best = np.argmax(scores >= scores.max(axis=1, keepdims=True) - _TOLERANCE, axis=1)
        sources.append([(index, float(scores[i, index])) for i, index in enumerate(best.tolist())])
    return sources
