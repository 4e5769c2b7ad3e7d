"""What the network is told of each word besides its stem. These let it judge a name that is new."""

import numpy as np

from latsum.models.expect.lexicon import (
    CLOSING_QUOTES,
    KIND_BITS,
    MARK_KINDS,
    OPENING_QUOTES,
    SENTENCE_END,
    WORD_KINDS,
)
from latsum.models.expect.reading import Groups, Reading

_NUMBERS = 23
FEATURES = _NUMBERS + WORD_KINDS + 2 * MARK_KINDS
_DEEPEST_SENTENCE = 100  # later ones look alike, so a long document shows nothing unheard of


def word_features(reading: Reading, rarity: np.ndarray) -> np.ndarray:
    """[words, FEATURES], given each word's idf. The constants bring news text near 0 ± 1."""
    table = np.zeros((len(reading.places), FEATURES), np.float32)
    table[:, :_NUMBERS] = np.array(
        [
            *repetition(reading, rarity / 5),
            *first_mentions(reading),
            *position(reading),
            quotation(reading),
        ],
        np.float32,
    ).T
    table[:, _NUMBERS:] = spelling(reading)
    return table


def repetition(reading: Reading, rarity: np.ndarray) -> list[np.ndarray]:
    """How often the words from here on recur. Captions repeat a story's key phrases whole."""
    triples = reading.extended(reading.pairs)
    fives = reading.extended(reading.extended(triples))
    has_three = reading.has_next & np.roll(reading.has_next, -1)
    has_five = has_three & np.roll(has_three, -2)
    count = _log_size(reading.stems)
    return [
        count,
        count == 0,
        rarity - 0.6,
        count * rarity,
        _log_size(reading.pairs) * reading.has_next,
        _log_size(triples) * has_three,
        (_log_size(fives) > 0) & has_five,
        ~_is_first(fives) & has_five,
    ]


def first_mentions(reading: Reading) -> list[np.ndarray]:
    stems, pairs, sentence = reading.stems, reading.pairs, reading.sentence_numbers
    span = (sentence[stems.lasts] - sentence[stems.firsts])[stems.of_word]
    return [
        _depth(sentence[stems.firsts])[stems.of_word],
        _depth(sentence[pairs.firsts])[pairs.of_word] * reading.has_next,
        _is_first(stems),
        ~_is_first(pairs) & reading.has_next,
        span / reading.sentence_counts[reading.documents.of_word],
    ]


def position(reading: Reading) -> list[np.ndarray]:
    sentences, number = reading.sentences, reading.sentence_numbers
    place = np.arange(len(number)) - sentences.starts[sentences.of_word]
    return [
        _depth(number),
        number / reading.sentence_counts[reading.documents.of_word] - 0.5,
        *(number == opening for opening in range(3)),
        np.log1p(place, dtype=np.float32) / 2 - 1,
        place / sentences.sizes[sentences.of_word] - 0.5,
        _log_size(sentences) - 3,
        _log_size(reading.documents) - 6.3,
    ]


def quotation(reading: Reading) -> np.ndarray:
    """1 after an opening quote in the sentence, and -1 after a closing one that had none."""
    codes = reading.codes
    depth = np.cumsum(np.isin(codes, OPENING_QUOTES).astype(int) - np.isin(codes, CLOSING_QUOTES))
    at_start = np.append(0, depth[codes == SENTENCE_END])
    inside: np.ndarray = depth[reading.places] - at_start[reading.sentences.of_word]
    return inside.clip(-1, 1)


def spelling(reading: Reading) -> np.ndarray:
    """One-hot: the word's ending, the mark before it, and the mark after it."""
    codes, places = reading.codes, reading.places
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
