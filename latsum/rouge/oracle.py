"""Extractive labels: add the sentence that raises ROUGE most, until none does."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import chain
from typing import Literal, NamedTuple, get_args

import numpy as np

from latsum.errors import LatsumError
from latsum.rouge.encoding import EncodedTexts, Indices, encode, offsets
from latsum.rouge.greedy import pick_sentences
from latsum.rouge.inputs import check_lists, check_references, measure_weights

OracleMeasure = Literal["rouge1", "rouge2"]


@dataclass(frozen=True)
class OracleSummary:
    picks: list[int]  # sentence indices, in the order of picking
    gains: list[float]  # what each pick added to the mean F, which runs from 0 to 1


class EncodedDocuments(NamedTuple):
    texts: EncodedTexts  # every sentence, then every reference
    first_sentences: Indices  # for each document, an offset into the texts
    first_references: Indices


def greedy_oracle(
    documents: Sequence[Sequence[str]],
    references: Sequence[Sequence[str]],
    measures: Sequence[OracleMeasure],
    max_sentences: int | None,
    language: str = "en",
) -> list[OracleSummary]:
    """Label each document, given as its sentences, against its list of references.

    The objective is the unrounded mean F of the picked sentences in document order.
    Ties go to the earliest sentence. A document that shares nothing gets no picks.
    """
    return label_encoded(encode_documents(documents, references, language), measures, max_sentences)


def encode_documents(
    documents: Sequence[Sequence[str]], references: Sequence[Sequence[str]], language: str = "en"
) -> EncodedDocuments:
    check_lists(len(documents), documents, "sentences")
    check_references(len(documents), references)
    groups = [*documents, *references]
    starts = offsets([len(group) for group in groups])
    texts = encode(list(chain.from_iterable(groups)), language)
    return EncodedDocuments(texts, starts[: len(documents) + 1], starts[len(documents) :])


def label_encoded(
    documents: EncodedDocuments, measures: Sequence[OracleMeasure], max_sentences: int | None
) -> list[OracleSummary]:
    weights = np.array(measure_weights(measures, get_args(OracleMeasure)))
    if max_sentences is not None and max_sentences < 1:
        raise LatsumError(f"max_sentences is {max_sentences}. Give 1 or more, or no limit.")
    texts, first_sentences, first_references = documents
    limit = int(first_sentences[-1]) if max_sentences is None else max_sentences
    picks, gains, counts = pick_sentences(
        texts.stems,
        texts.text_starts,
        texts.stem_count,
        first_sentences,
        first_references,
        weights,
        limit,
    )
    return [
        OracleSummary(picks[start : start + count].tolist(), gains[start : start + count].tolist())
        for start, count in zip(first_sentences[:-1].tolist(), counts.tolist(), strict=True)
    ]
