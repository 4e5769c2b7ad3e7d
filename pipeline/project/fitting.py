"""Params that suit a corpus's size and the length of its summaries."""

import math
from collections.abc import Sequence
from statistics import mean
from typing import Any, NamedTuple

from latsum.corpus.records import Record
from latsum.models.extractive.choosing import Length, count_words
from latsum.pipeline.project.inspection import Findings
from latsum.pipeline.project.params_file import Overlay
from latsum.pipeline.stages.corpus.tokenized import TextParams
from latsum.pipeline.stages.summaries.length import best_length
from latsum.pipeline.stages.summaries.params import AUTO
from latsum.structure.document import StructuredDocument
from latsum.structure.plain import read_text
from latsum.text.structured import split_document
from latsum.text.tokenize import is_tokenized, tokenize_reference

PAPER_SYSTEMS_OFF: Overlay = {
    "runs": {system: [] for system in ("extract", "extract_marginal", "latent", "latent_compress")}
}
_SYSTEMS_ON = ("lead", "lexrank", "textrank", "shipped", "oracle", "expect")
_WORDS_IN_A_SHARD = 500_000
_PAPERS_RATE_TIMES_UPDATES = 450  # for LATENT: .01, and five epochs of 8,976 batches


class Lengths(NamedTuple):
    lead: int  # the best number of opening sentences, which sizes the training
    sentence_words: float  # the mean length of any sentence


def measure_lengths(sample: Sequence[Record], text: TextParams) -> Lengths:
    tokenized = is_tokenized([record.document for record in sample])
    reading: dict[str, Any] = {
        "tokenized": tokenized,
        "language": text.language,
        "abbreviations": text.abbreviations,
    }
    documents = [
        split_document(
            StructuredDocument(record.document, record.blocks)
            if record.blocks
            else read_text(record.document),
            sentence_per_line=text.sentence_per_line or None,
            **reading,
        ).tokens
        for record in sample
    ]
    references = [
        ["\n".join(tokenize_reference(each, **reading)) for each in record.references]
        for record in sample
    ]

    def leads(length: Length) -> list[str]:
        return ["\n".join(each[: length.sentences]) for each in documents]

    words = sum(count_words(record.document) for record in sample)
    lead = best_length(leads, references, text.language).sentences or 1
    return Lengths(lead, words / max(1, sum(map(len, documents))))


def fitted_params(findings: Findings, lengths: Lengths) -> Overlay:
    length, documents = lengths.lead, findings.kept["train"]
    words = sorted(findings.document_words)
    # Training reads nine documents in ten to their end, within what two cores can afford.
    long_document = words[len(words) * 9 // 10] / lengths.sentence_words
    paper_reads, expect_reads = (max(2 * length, _within(long_document, 50, n)) for n in (200, 500))
    return {
        "runs": {"lead3": [], **{system: [1] for system in _SYSTEMS_ON}},
        "download": {"shard_size": _within(_WORDS_IN_A_SHARD / mean(words), 10, 2_000)},
        **{section: {"sentences": AUTO} for section in ("lead", "shipped", "predict")},
        "score": {"engine": "fast"},
        "expect": _expect_params(documents, sum(words), expect_reads),
        **_paper_params(documents, sum(words), length, paper_reads),
    }


def _expect_params(documents: int, words: int, sentences_read: int) -> dict[str, Any]:
    wanted, affordable = _within(4_000 / documents, 4, 8), _within(30_000_000 / words, 2, 8)
    return {
        "start_from": "shipped",
        "epochs": min(wanted, affordable),
        "max_sentences": sentences_read,
    }


def _paper_params(documents: int, words: int, length: int, sentences_read: int) -> Overlay:
    """Sizes between the sample's and those of the preset `cpu`."""
    large = documents > 5_000
    min_count, batch_size = (5, 32) if large else (2, 8)
    schedule = {"epochs": _within(10_000 / documents, 2, 8), "batch_size": batch_size}
    tuned = {**schedule, "epochs": schedule["epochs"] // 2, "validation_sentences": length}
    latent_epochs = _within(12_000 / documents, 5, 40)
    updates = latent_epochs * math.ceil(documents / batch_size)
    return {
        "vocabulary": {"size": 30_000 if large else 10_000, "min_count": min_count},
        "embeddings": {
            "dimension": 64,
            "epochs": _within(10_000_000 / words, 1, 100),
            "min_count": min_count,
        },
        "extractor": {
            **schedule,
            "hidden_size": 64,
            "max_sentences": sentences_read,
            "validation_sentences": length,
        },
        "compressor": {
            "hidden_size": 64,
            "output_words": 1_000,
            "epochs": _within(30_000 / (documents * length), 2, 8),
            "batch_size": 2 * batch_size,
        },
        "rewards": {"max_sentences": sentences_read},
        "latent": {
            **tuned,
            "epochs": latent_epochs,
            "lr": min(round(_PAPERS_RATE_TIMES_UPDATES / updates, 3), 0.3),
            "start_from": "extract_marginal",
            "train_sentence_encoder": documents > 100_000,  # or its vectors would fill the memory
        },
        "latent_tuned": tuned,
    }


def _within(value: float, lowest: int, highest: int) -> int:
    return max(lowest, min(round(value), highest))
