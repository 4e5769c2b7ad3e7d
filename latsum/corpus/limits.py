"""The largest document and sentence that latsum takes.

Text past these is a damaged file or the wrong column, and would take hours to fail in some other
way. Call `check_document` on reading a text, and `check_sentences` once it is split. `place` names
the row, such as "train.csv, line 7".
"""

import re
from collections.abc import Sequence

from latsum.errors import LatsumError

# "War and Peace" is within all three.
MAX_CHARACTERS = 5_000_000
MAX_SENTENCES = 50_000
MAX_SENTENCE_CHARACTERS = 200_000
# Of a PDF, Word or HTML file. Parsed markup takes about ten times its size in memory.
MAX_PAGES = 2_000
MAX_MARKUP_BYTES = 50_000_000
MAX_UNPACKED_BYTES = 500_000_000

_POSSIBLE_END = re.compile(r"[.!?…\n\r։؟۔।。]")


def check_document(text: str, place: str) -> None:
    """Refuse what can be seen to pass a limit without splitting it into sentences."""
    if len(text) > MAX_CHARACTERS:
        raise too_long(place)
    if len(text) > MAX_SENTENCE_CHARACTERS:
        _check_longest(_POSSIBLE_END.split(text), place)


def check_sentences(sentences: Sequence[str], place: str) -> None:
    if len(sentences) > MAX_SENTENCES:
        raise LatsumError(
            f"{place}: the document has {len(sentences):,} sentences, and the limit is "
            f"{MAX_SENTENCES:,}. Split it or remove it."
        )
    _check_longest(sentences, place)


def too_long(place: str) -> LatsumError:
    return LatsumError(
        f"{place}: the text is longer than the limit of {MAX_CHARACTERS:,} characters. "
        "Split it or remove it."
    )


def _check_longest(sentences: Sequence[str], place: str) -> None:
    if (longest := max(map(len, sentences), default=0)) > MAX_SENTENCE_CHARACTERS:
        raise LatsumError(
            f"{place}: a sentence runs for {longest:,} characters, and the limit is "
            f"{MAX_SENTENCE_CHARACTERS:,}. Mark where its sentences end, or remove it."
        )
