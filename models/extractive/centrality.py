"""LexRank (Erkan and Radev 2004) and TextRank (Mihalcea and Tarau 2004).

Each is PageRank on a graph of similar sentences. Here a similarity is a dot product of sparse
vectors, so the matrix of all pairs is never made: time and memory are linear in the length.
Words are ROUGE's stems, with no list of stop words, and no sentence votes for itself.
"""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from latsum.models.extractive.choosing import Document
from latsum.rouge.terms import stemmer, words

DAMPING = 0.85
_TOLERANCE = 1e-10


class _Entries(NamedTuple):
    """A sparse matrix with a row for each sentence."""

    rows: np.ndarray
    columns: np.ndarray
    values: np.ndarray

    def shared(self) -> "_Entries":
        """Without the columns that only one sentence has, which link nothing."""
        kept = np.bincount(self.columns)[self.columns] > 1
        return _Entries(*(part[kept] for part in self))


def lexrank(sentences: Sequence[str], language: str) -> np.ndarray:
    """Continuous LexRank: the cosine of tf-idf vectors, with idf over the document's sentences."""
    rows, columns, counts = _count_stems(sentences, language)
    weights = counts * np.log((len(sentences) + 1) / np.bincount(columns)[columns])
    norms = np.sqrt(np.bincount(rows, weights**2))
    return _pagerank(_Entries(rows, columns, weights / norms[rows]).shared(), len(sentences))


def textrank(sentences: Sequence[str], language: str) -> np.ndarray:
    """TextRank: the number of shared stems over the sum of the two sentences' log lengths."""
    stems = _count_stems(sentences, language)
    lengths = np.bincount(stems.rows, stems.values, minlength=len(sentences))
    factors = _factor_reciprocal_sums(np.log(lengths.clip(min=2)))
    rows, columns, _ = stems.shared()
    rank = factors.shape[1]
    vectors = _Entries(
        rows.repeat(rank), (rank * columns[:, None] + range(rank)).ravel(), factors[rows].ravel()
    )
    return _pagerank(vectors, len(sentences))


def _count_stems(sentences: Sequence[str], language: str) -> _Entries:
    stem = stemmer(language)
    ids: dict[str, int] = {}
    rows: list[int] = []
    columns: list[int] = []
    counts: list[int] = []
    for row, sentence in enumerate(sentences):
        stems = Counter(map(stem, words(sentence, language)))
        rows += [row] * len(stems)
        columns += [ids.setdefault(term, len(ids)) for term in stems]
        counts.extend(stems.values())
    return _Entries(*(np.array(part, dtype=np.int64) for part in (rows, columns, counts)))


def _factor_reciprocal_sums(values: np.ndarray) -> np.ndarray:
    """F, such that F[i] · F[j] = 1 / (values[i] + values[j]). About six columns give ten digits."""
    distinct, places = np.unique(values, return_inverse=True)
    weights, vectors = np.linalg.eigh(1 / np.add.outer(distinct, distinct))
    kept = weights > _TOLERANCE
    factors: np.ndarray = (vectors[:, kept] * np.sqrt(weights[kept]))[places]
    return factors


def _pagerank(vectors: _Entries, size: int) -> np.ndarray:
    """Each sentence's share of a damped walk along edges that the vectors' dot products weigh."""
    rows, columns, values = vectors
    loops = np.bincount(rows, values**2, minlength=size)

    def votes(weights: np.ndarray) -> np.ndarray:
        totals = np.bincount(columns, values * weights[rows])
        received: np.ndarray = np.bincount(rows, values * totals[columns], size) - loops * weights
        return received

    degrees = votes(np.ones(size))
    shares = np.divide(DAMPING, degrees, out=np.zeros(size), where=degrees > 0)
    ranks, change = np.ones(size), np.inf
    while change > _TOLERANCE * size:
        previous, ranks = ranks, 1 - DAMPING + votes(ranks * shares)
        change = np.abs(ranks - previous).sum()
    ranks /= ranks.sum()
    return ranks.round(12)  # so that equal sentences tie, and the earlier one wins


CENTRALITIES = {"lexrank": lexrank, "textrank": textrank}


def central_scores(name: str, language: str, documents: Sequence[Document]) -> list[np.ndarray]:
    """Only eligible sentences vote, since the copies of a repeat would elect each other."""
    tables = [np.zeros(len(document.sentences)) for document in documents]
    for document, scores in zip(documents, tables, strict=True):
        voters = np.flatnonzero(document.eligible).tolist()
        sentences = [document.sentences[voter] for voter in voters]
        scores[voters] = CENTRALITIES[name](sentences, language)
    return tables
