"""The paper's compressor in Python: rewrite a sentence, or score it against a highlight."""

from pathlib import Path
from typing import Self

from latsum.errors import LatsumError
from latsum.languages import check_language
from latsum.models.paper import compress
from latsum.models.paper.reward import score_matrices
from latsum.text.tokenize import is_tokenized, tokenize_document, tokenize_reference


class Compressor:
    """`Compressor.load("data/models/compressor/seed-1")`. Texts may be raw or in token form."""

    def __init__(self, model: compress.Compressor, language: str) -> None:
        self._model, self._language = model.eval(), language

    @classmethod
    def load(cls, folder: str | Path, *, language: str = "en") -> Self:
        """`language` is the project's `tokenize.language`."""
        if not isinstance(folder, str | Path):
            raise LatsumError(f"Expected a model's folder, not {folder!r}.")
        return cls(compress.Compressor.load(Path(folder)), check_language(language))

    def compress(self, sentence: str, *, beam_size: int = 4, min_words: int = 5) -> str:
        """In token form, as LATENT+COMPRESS writes it."""
        for name, count in (("beam_size", beam_size), ("min_words", min_words)):
            if not (isinstance(count, int) and count >= 1):
                raise LatsumError(f"{name} must be a whole number from 1 up, not {count!r}.")
        sentences = [self._sentence(sentence)]
        return compress.rewrite(self._model, sentences, beam_size=beam_size, min_words=min_words)[0]

    def score(self, sentence: str, highlight: str) -> float:
        """Equation 4: the geometric mean of the probabilities of the highlight's words."""
        tokenized = is_tokenized([_checked(highlight)])
        target = tokenize_reference(highlight, tokenized=tokenized, language=self._language)
        pair = [self._sentence(sentence)], [" ".join(target)]
        return float(next(score_matrices(self._model, [pair]))[0, 0])

    def _sentence(self, text: str) -> str:
        tokenized = is_tokenized([_checked(text)])
        parts = tokenize_document(text, tokenized=tokenized, language=self._language)
        return " ".join(part.tokens for part in parts)


def _checked(text: object) -> str:
    if not (isinstance(text, str) and any(map(str.isalnum, text))):
        raise LatsumError(f"Expected a sentence, not {text!r}.")
    return text
