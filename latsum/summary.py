"""What a summarizer returns."""

from collections.abc import Iterable, Mapping
from typing import NamedTuple, Self


class Sentence(NamedTuple):
    """`document[start:end]` is exactly `text`."""

    text: str
    start: int
    end: int
    score: float


class Summary(str):
    """The chosen sentences, one a line. It is a string, so that it can go wherever text can."""

    sentences: tuple[Sentence, ...]
    expected_words: Mapping[str, float]  # stems, each with the chance that a person would use it
    warnings: tuple[str, ...]

    @classmethod
    def of(
        cls,
        sentences: Iterable[Sentence],
        expected_words: Mapping[str, float],
        warnings: Iterable[str],
    ) -> Self:
        sentences = tuple(sentences)
        # A hard-wrapped sentence holds line breaks, and here a line is a sentence.
        summary = cls("\n".join(" ".join(sentence.text.split()) for sentence in sentences))
        summary.sentences, summary.expected_words = sentences, expected_words
        summary.warnings = tuple(warnings)
        return summary
