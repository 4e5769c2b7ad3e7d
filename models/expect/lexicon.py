"""Tokenized sentences as codes: a stem with its ending, or a punctuation mark, in each integer."""

import zlib
from array import array
from collections.abc import Iterable
from functools import lru_cache

import numpy as np

from latsum.rouge.terms import stemmer, words
from latsum.text.vocabulary import Vocabulary

# A code is `stem << KIND_BITS | kind`. The stem of a mark is NO_STEM.
KIND_BITS = 5
NO_STEM = 0
_UNKNOWN_STEMS = 2**25  # hashed ids past the vocabulary, so that new names still differ

# Part of the model format: a new kind needs a new version.
_MARKS = ("\n", "-", ",", ".", "``", "''", "`", "'", ":", "--", "(", ")", "?", "!", ";", "$")
SENTENCE_END, HYPHEN = 0, 1
OPENING_QUOTES, CLOSING_QUOTES = (4, 6), (5, 7)
MARK_KINDS = len(_MARKS) + 1  # the last is for every other mark
_ENDINGS = ("ing", "ed", "ly", "s")
_PLAIN, _OTHER_FORM, _NUMBER, _CLITIC = range(len(_ENDINGS), len(_ENDINGS) + 4)
WORD_KINDS = _CLITIC + 1


class Lexicon:
    def __init__(self, stems: Vocabulary, language: str) -> None:
        """The first of `stems` is a placeholder, for NO_STEM."""
        self._stems = stems
        self._language, self._stem = language, stemmer(language)
        self._token_codes = lru_cache(maxsize=2**17)(self._codes)

    def encode(self, sentences: Iterable[str]) -> np.ndarray:
        # A sentence at a time, since all of a long document's tokens would take far more memory.
        codes = (b"".join(map(self._token_codes, f"{each} \n".split(" "))) for each in sentences)
        return np.frombuffer(b"".join(codes), np.int32)

    def _codes(self, token: str) -> bytes:
        codes = array("i")
        for word in words(token, self._language):
            stem = self._stem(word)
            known = self._stems.find(stem)
            number = known or len(self._stems) + zlib.crc32(stem.encode()) % _UNKNOWN_STEMS
            codes.extend([HYPHEN, number << KIND_BITS | _word_kind(token, word, stem)])
        if token and not codes:
            return array("i", [_MARKS.index(token) if token in _MARKS else len(_MARKS)]).tobytes()
        return codes[1:].tobytes()


def stem_ids(codes: np.ndarray) -> np.ndarray:
    """The stem of each word, leaving out the marks."""
    stems = codes >> KIND_BITS
    ids: np.ndarray = stems[stems != NO_STEM].astype(np.int64)
    return ids


def _word_kind(token: str, word: str, stem: str) -> int:
    """What stemming loses: a verb's tense says much about the sentence."""
    if token.startswith("'") or token == "n't":
        return _CLITIC
    if word[0].isdigit():
        return _NUMBER
    if word == stem:
        return _PLAIN
    return next((kind for kind, end in enumerate(_ENDINGS) if word.endswith(end)), _OTHER_FORM)
