"""The built-in engine: each document's scores, equal to those of ROUGE-1.5.5 in every digit.

In other languages than English, only the words and their stems differ.
"""

from collections.abc import Sequence
from itertools import chain

import numpy as np

from latsum.rouge.arithmetic import five_decimals, ratio
from latsum.rouge.counting import count_pairs
from latsum.rouge.encoding import encode, offsets
from latsum.rouge.inputs import check_references
from latsum.rouge.scores import Floats

_BATCH_SIZE = 4096  # bounds the memory that a large table takes


def score_documents(
    summaries: Sequence[str], references: Sequence[Sequence[str]], language: str = "en"
) -> Floats:
    """Precision, recall and F from 0 to 1, with the shape [documents, measures, 3]."""
    check_references(len(summaries), references)
    scores = np.empty((len(summaries), 3, 3))
    for start in range(0, len(summaries), _BATCH_SIZE):
        batch = slice(start, start + _BATCH_SIZE)
        scores[batch] = _score_batch(summaries[batch], references[batch], language)
    return scores


def _score_batch(
    summaries: Sequence[str], references: Sequence[Sequence[str]], language: str
) -> Floats:
    texts = encode([*summaries, *chain.from_iterable(references)], language)
    sizes = [len(group) for group in references]
    owners = np.repeat(np.arange(len(summaries)), sizes)
    counts = count_pairs(texts, owners, len(summaries) + np.arange(len(owners)))
    # The script pools a document's references by adding up all three counts.
    hits, summary, reference = (np.add.reduceat(each, offsets(sizes)[:-1]) for each in counts)

    precision = five_decimals(ratio(hits, summary))
    recall = five_decimals(ratio(hits, reference))
    f = five_decimals(ratio(precision * recall, 0.5 * precision + 0.5 * recall))
    return np.stack([precision, recall, f], axis=-1)
