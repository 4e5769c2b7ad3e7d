"""The share of a summary's trigrams that it has already used."""

import numpy as np

from latsum.languages import OTHER
from latsum.measures.measure import Measure, Texts
from latsum.rouge.scores import Floats
from latsum.rouge.terms import words


class Repetition(Measure):
    signature = "repetition|n:3|tokens:unicode|stems:none"

    def score(self, texts: Texts) -> dict[str, Floats]:
        return {"repetition": np.array([self._share(text) for text in texts.summaries], float)}

    def _share(self, summary: str) -> float:
        """Trigrams cross sentence breaks, so that the layout changes nothing."""
        tokens = words(summary, OTHER if self.language == "en" else self.language)
        trigrams = list(zip(tokens, tokens[1:], tokens[2:], strict=False))
        return 100 * (len(trigrams) - len(set(trigrams))) / max(len(trigrams), 1)
