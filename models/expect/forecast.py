"""What EXPECT believes about one document's summary, and what a set of sentences should earn."""

from dataclasses import dataclass

import numpy as np

COUNTS = 3  # a stem's probabilities are for at least 1, 2 and 3 uses
BLOCKED = 100.0  # outweighs any ROUGE, so trigram blocking gives way only where nothing is left


@dataclass(frozen=True)
class Forecast:
    # For each word of the document, the number of its sentence, its stem and its pair.
    sentence_of: np.ndarray
    stem_of: np.ndarray
    pair_of: np.ndarray

    stems: np.ndarray  # [stems, COUNTS]
    pairs: np.ndarray  # P(the reference holds the pair)
    sentences: np.ndarray  # P(the oracle picks the sentence)
    reference_words: float

    def hits(self, stems: np.ndarray, uses: np.ndarray) -> np.ndarray:
        """The expected matches of each stem in a summary that uses it so often.

        This is P(≥1) + ... + P(≥uses). Past COUNTS, the probabilities fall at their last rate.
        """
        chances = self.stems[stems].astype(float)
        counted = (chances * (uses[..., None] > np.arange(COUNTS))).sum(axis=-1)
        rate = (chances[..., -1] / (chances[..., -2] + 1e-9)).clip(0, 0.99)
        further = rate * (1 - rate ** (uses - COUNTS).clip(0)) / (1 - rate)
        total: np.ndarray = counted + chances[..., -1] * further
        return total

    def rouge(self, hits: np.ndarray, words: np.ndarray) -> np.ndarray:
        """Expected ROUGE F, with the reference's length taken as known."""
        return np.asarray(2 * hits / (words + self.reference_words))
