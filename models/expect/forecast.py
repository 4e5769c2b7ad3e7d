"""What EXPECT expects a person's summary of a document to hold."""

import math
from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np

COUNTS = 3  # a stem's probabilities are for at least 1, 2 and 3 uses
WORD_OUTPUTS = COUNTS + 1  # and one for the word's pair
USUAL_LOG_LENGTH = math.log(50)
LOG_ODDS = (-20, 10)


def at_length(words: Any, log_lengths: Any) -> Any:
    """The network's last step, for arrays and tensors alike: the log odds that each word is copied
    into a summary of that length. Each word has its own slope, so their order changes with it.
    """
    odds, slopes = words[:, :WORD_OUTPUTS], words[:, WORD_OUTPUTS:]
    if slopes.shape[1]:
        odds = odds + slopes * (log_lengths - USUAL_LOG_LENGTH)
    return odds.clip(*LOG_ODDS)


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
    # The network's outputs for each word, where they depend on the summary's length.
    words: np.ndarray | None = None

    @classmethod
    def of(
        cls,
        sentence_of: np.ndarray,
        stem_of: np.ndarray,
        pair_of: np.ndarray,
        words: np.ndarray,
        sentences: np.ndarray,
        reference_words: float,
    ) -> Self:
        stems, pairs = _chances(sentence_of, stem_of, pair_of, words, reference_words)
        kept = words if words.shape[1] > WORD_OUTPUTS else None
        return cls(sentence_of, stem_of, pair_of, stems, pairs, sentences, reference_words, kept)

    def told(self, reference_words: float) -> Self:
        """For a reference of that length. A model of the first generation cannot be told."""
        if self.words is None:
            return self
        places = self.sentence_of, self.stem_of, self.pair_of
        stems, pairs = _chances(*places, self.words, reference_words)
        return replace(self, stems=stems, pairs=pairs, reference_words=reference_words)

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

    def gains(self, stems: np.ndarray, said: np.ndarray, uses: np.ndarray) -> np.ndarray:
        """What so many more uses of those stems add, where `said` counts every stem's so far."""
        before = said[stems]
        gains: np.ndarray = self.hits(stems, before + uses) - self.hits(stems, before)
        return gains

    def rouge(self, hits: np.ndarray, words: np.ndarray) -> np.ndarray:
        """Expected ROUGE F, with the reference's length taken as known."""
        return np.asarray(2 * hits / (words + self.reference_words))


def _chances(
    sentence_of: np.ndarray,
    stem_of: np.ndarray,
    pair_of: np.ndarray,
    words: np.ndarray,
    reference_words: float,
) -> tuple[np.ndarray, np.ndarray]:
    """Each use of a stem or a pair is one more chance of its being copied, so their odds add."""
    odds = np.exp(at_length(words, math.log(max(1, reference_words))))
    stems = np.stack([np.bincount(stem_of, column) for column in odds.T[:COUNTS]], axis=1)
    has_next = np.diff(sentence_of, append=-1) == 0
    pairs = np.bincount(pair_of, odds[:, COUNTS] * has_next)
    return (stems / (1 + stems)).astype(np.float32), (pairs / (1 + pairs)).astype(np.float32)
