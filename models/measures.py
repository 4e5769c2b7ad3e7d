"""The figures by which training judges a model's validation summaries."""

from collections.abc import Sequence

from latsum.models.extractive.choosing import join_sentences
from latsum.rouge.fast import score_documents
from latsum.rouge.scores import MEASURES


def measure_summaries(
    documents: Sequence[Sequence[str]],
    picks: Sequence[Sequence[int]],
    references: Sequence[Sequence[str]],
    language: str,
) -> dict[str, float]:
    return measure_texts(list(map(join_sentences, documents, picks)), references, language)


def measure_texts(
    summaries: Sequence[str], references: Sequence[Sequence[str]], language: str
) -> dict[str, float]:
    f_scores = 100 * score_documents(summaries, references, language)[:, :, 2].mean(axis=0)
    return {
        **{f"validation_{name}": float(f) for name, f in zip(MEASURES, f_scores, strict=True)},
        "validation_words": sum(len(text.split()) for text in summaries) / len(summaries),
        "validation_score": float(f_scores.mean()),
    }
