"""A batch of documents laid end to end, and each word's features, by which a new name is judged."""

from collections.abc import Iterator, Sequence
from itertools import chain
from typing import NamedTuple

import numpy as np

from latsum.models.expect.lexicon import (
    CLOSING_QUOTES,
    KIND_BITS,
    MARK_KINDS,
    NO_STEM,
    OPENING_QUOTES,
    SENTENCE_END,
    WORD_KINDS,
    stem_ids,
)
from latsum.models.expect.outline import Outline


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


class Encoded(NamedTuple):
    """One document."""

    codes: np.ndarray
    outline: Outline | None = None  # for a network that reads structure


class Headings(NamedTuple):
    """Each run of headings, with an empty one first for the sentences that stand under none."""

    words: np.ndarray  # the numbers of their words
    runs: Groups  # of those words
    of_sentence: np.ndarray
    name_word: np.ndarray  # whether a heading of its document holds each word's stem


class Reading:
    """A word's pair is itself and the next word of its sentence. A last word's pair is not real."""

    def __init__(self, encoded: Sequence[Encoded]) -> None:
        documents = [each.codes for each in encoded]
        self._outlines = [each.outline for each in encoded if each.outline]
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

    def outline(self) -> np.ndarray:
        return np.concatenate([outline.features for outline in self._outlines])

    def headings(self) -> Headings:
        is_heading = np.concatenate([outline.is_heading for outline in self._outlines])
        firsts = self.sentence_counts.cumsum() - self.sentence_counts
        opens = is_heading & ~np.roll(is_heading, 1)
        opens[firsts] = is_heading[firsts]
        runs = opens.cumsum()
        of_sentence = runs * (runs > np.repeat((runs - opens)[firsts], self.sentence_counts))
        words = np.flatnonzero(is_heading[self.sentences.of_word])
        sizes = np.bincount(runs[self.sentences.of_word[words]], minlength=runs[-1] + 1)
        is_named = np.zeros(len(self.stems.sizes), bool)
        is_named[self.stems.of_word[words]] = True
        return Headings(words, Groups.in_runs(sizes), of_sentence, is_named[self.stems.of_word])

    def neighbourhoods(self, distance: int) -> Groups:
        """Three slots a word, grouped by who fills them: itself, and a word on either side.

        Past its document's edge a word is its own neighbour.
        """
        own = np.arange(len(self.places))[:, None]
        near = (own + np.array([0, -distance, distance])).clip(0, len(own) - 1)
        document = self.documents.of_word
        is_real = (document[near] == document[own]) & (abs(near - own) == distance)
        return Groups.by(np.where(is_real, near, own).ravel())


def root_rule(document_words: np.ndarray) -> np.ndarray:
    """A summary's log length, less a news story's. It grows about as the root of the document."""
    return np.asarray((np.log(document_words.clip(1), dtype=np.float32) - 6.3) / 2)


def _counts(places: np.ndarray, ends: np.ndarray) -> np.ndarray:
    """How many of the sorted `places` lie in each stretch that one of `ends` closes."""
    return np.diff(np.searchsorted(places, ends), prepend=0)


_MEASURES = 23
FEATURES = _MEASURES + WORD_KINDS + 2 * MARK_KINDS
_DEEPEST_SENTENCE = 100  # later ones look alike, so a long document shows nothing unheard of


def word_features(reading: Reading, measures: np.ndarray, words: slice = slice(None)) -> np.ndarray:
    """[words, FEATURES]: their measures and their spelling."""
    places = reading.places[words]
    table = np.empty((len(places), FEATURES), np.float32)
    table[:, :_MEASURES] = measures[:, words].T
    table[:, _MEASURES:] = spelling(reading.codes, places)
    return table


def word_measures(reading: Reading, rarity: np.ndarray) -> np.ndarray:
    """[_MEASURES, words], given each word's idf. The constants bring news text near 0 ± 1.

    They are made one at a time, since a long document has a million words.
    """
    table = np.empty((_MEASURES, len(reading.places)), np.float32)
    kinds = repetition(reading, rarity / 5), first_mentions(reading), position(reading)
    for row, values in zip(table, chain(*kinds, [quotation(reading)]), strict=True):
        row[:] = values
    return table


def repetition(reading: Reading, rarity: np.ndarray) -> Iterator[np.ndarray]:
    """How often the words from here on recur. Captions repeat a story's key phrases whole."""
    count = _log_size(reading.stems)
    yield count
    yield count == 0
    yield rarity - 0.6
    yield count * rarity
    yield _log_size(reading.pairs) * reading.has_next
    phrases = reading.extended(reading.pairs)
    has_three = reading.has_next & np.roll(reading.has_next, -1)
    yield _log_size(phrases) * has_three
    for _ in range(2):
        phrases = reading.extended(phrases)
    has_five = has_three & np.roll(has_three, -2)
    yield (_log_size(phrases) > 0) & has_five
    yield ~_is_first(phrases) & has_five


def first_mentions(reading: Reading) -> Iterator[np.ndarray]:
    stems, pairs, sentence = reading.stems, reading.pairs, reading.sentence_numbers
    yield _depth(sentence[stems.firsts])[stems.of_word]
    yield _depth(sentence[pairs.firsts])[pairs.of_word] * reading.has_next
    yield _is_first(stems)
    yield ~_is_first(pairs) & reading.has_next
    span = (sentence[stems.lasts] - sentence[stems.firsts])[stems.of_word]
    yield span / reading.sentence_counts[reading.documents.of_word]


def position(reading: Reading) -> Iterator[np.ndarray]:
    sentences, number = reading.sentences, reading.sentence_numbers
    yield _depth(number)
    yield number / reading.sentence_counts[reading.documents.of_word] - 0.5
    yield from (number == opening for opening in range(3))
    place = np.arange(len(number)) - sentences.starts[sentences.of_word]
    yield np.log1p(place, dtype=np.float32) / 2 - 1
    yield place / sentences.sizes[sentences.of_word] - 0.5
    yield _log_size(sentences) - 3
    yield _log_size(reading.documents) - 6.3


def quotation(reading: Reading) -> np.ndarray:
    """1 after an opening quote in the sentence, and -1 after a closing one that had none."""
    codes = reading.codes
    depth = np.cumsum(np.isin(codes, OPENING_QUOTES).astype(int) - np.isin(codes, CLOSING_QUOTES))
    at_start = np.append(0, depth[codes == SENTENCE_END])
    inside: np.ndarray = depth[reading.places] - at_start[reading.sentences.of_word]
    return inside.clip(-1, 1)


def spelling(codes: np.ndarray, places: np.ndarray) -> np.ndarray:
    """One-hot: the word's ending, the mark before it, and the mark after it."""
    table = np.zeros((len(places), WORD_KINDS + 2 * MARK_KINDS), np.float32)
    table[np.arange(len(places)), codes[places] % (1 << KIND_BITS)] = 1
    # Index -1 is the batch's last sentence end, which so stands before its first word too.
    for side, marks in enumerate([codes[places - 1], codes[places + 1]]):
        rows = np.flatnonzero(marks < MARK_KINDS)
        table[rows, WORD_KINDS + side * MARK_KINDS + marks[rows]] = 1
    return table


def _log_size(groups: Groups) -> np.ndarray:
    logs: np.ndarray = np.log(groups.sizes.clip(1), dtype=np.float32)
    return logs.take(groups.of_word)


def _is_first(groups: Groups) -> np.ndarray:
    flags = np.zeros(len(groups.of_word), bool)
    flags[groups.firsts] = True
    return flags


def _depth(sentence_numbers: np.ndarray) -> np.ndarray:
    logs: np.ndarray = np.log1p(sentence_numbers.clip(0, _DEEPEST_SENTENCE), dtype=np.float32)
    return np.asarray(logs / 2 - 1)
