"""A batch of documents laid end to end, with its words grouped by sentence, stem and pair."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from latsum.models.expect.lexicon import KIND_BITS, NO_STEM, SENTENCE_END, stem_ids


class Groups(NamedTuple):
    """A partition of the words. A document's groups are numbered together, in document order."""

    of_word: np.ndarray
    sizes: np.ndarray
    members: np.ndarray  # the words, group after group, and within one in reading order
    starts: np.ndarray  # each group's offset into `members`

    @classmethod
    def by(cls, keys: np.ndarray) -> "Groups":
        members = np.argsort(keys, kind="stable")
        is_first = np.diff(keys[members], prepend=-1) != 0
        of_word = np.empty_like(members)
        of_word[members] = is_first.cumsum() - 1
        starts = np.flatnonzero(is_first)
        return cls(of_word, np.diff(starts, append=len(keys)), members, starts)

    @classmethod
    def in_runs(cls, sizes: np.ndarray) -> "Groups":
        of_word = np.repeat(np.arange(len(sizes)), sizes)
        return cls(of_word, sizes, np.arange(len(of_word)), sizes.cumsum() - sizes)

    @property
    def firsts(self) -> np.ndarray:
        return self.members.take(self.starts)

    @property
    def lasts(self) -> np.ndarray:
        return np.asarray(self.members[self.starts + self.sizes - 1])


class Reading:
    """A word's pair is itself and the next word of its sentence. A last word's pair is not real."""

    def __init__(self, documents: Sequence[np.ndarray]) -> None:
        self.codes = np.concatenate(documents)
        self.places = np.flatnonzero(self.codes >> KIND_BITS != NO_STEM)  # of the words in `codes`
        self.stem_ids = stem_ids(self.codes)

        sentence_ends = np.flatnonzero(self.codes == SENTENCE_END)
        document_ends = np.cumsum([len(document) for document in documents])
        self.sentences = Groups.in_runs(_counts(self.places, sentence_ends))
        self.documents = Groups.in_runs(_counts(self.places, document_ends))
        self.sentence_counts = _counts(sentence_ends, document_ends)
        first_sentences = self.sentence_counts.cumsum() - self.sentence_counts
        self.sentence_numbers = self.sentences.of_word - first_sentences[self.documents.of_word]

        self.stems = Groups.by(self.documents.of_word << 32 | self.stem_ids)
        self.has_next = np.diff(self.sentences.of_word, append=-1) == 0
        self.pairs = self.extended(self.stems)

    def extended(self, phrases: Groups) -> Groups:
        """Given the words grouped by the phrase that each begins, those for one word more."""
        following = np.where(self.has_next, np.roll(phrases.of_word, -1) + 1, 0)
        return Groups.by(self.stems.of_word << 32 | following)

    def neighbourhoods(self, distance: int) -> Groups:
        """Three slots a word, grouped by who fills them: itself, and a word on either side.

        Past its document's edge a word is its own neighbour.
        """
        own = np.arange(len(self.places))[:, None]
        near = (own + np.array([0, -distance, distance])).clip(0, len(own) - 1)
        document = self.documents.of_word
        is_real = (document[near] == document[own]) & (abs(near - own) == distance)
        return Groups.by(np.where(is_real, near, own).ravel())


def _counts(places: np.ndarray, ends: np.ndarray) -> np.ndarray:
    """How many of the sorted `places` lie in each stretch that one of `ends` closes."""
    return np.diff(np.searchsorted(places, ends), prepend=0)
