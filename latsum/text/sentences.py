"""Sentence boundaries in raw text: layout first, then Punkt, then repairs to Punkt's breaks."""

import re
from collections.abc import Iterator
from functools import cache
from typing import TYPE_CHECKING

from latsum.text.characters import has_word, straighten
from latsum.text.layout import block_spans


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


# A name follows these, so they end no sentence.
TITLES = _words("""
    mr mrs ms mx messrs mme mlle dr drs prof profs rev fr msgr hon
    sen sens rep reps gov govs pres amb atty supt det insp
    gen lt col maj capt cmdr cdr adm brig sgt cpl pfc pvt spc mt
""")

# These end no sentence before a number: `No. 1`, `Fig. 2`, `Mar. 3`.
BEFORE_NUMBERS = _words("""
    no nos fig figs eq eqs eqn sec sect ch chap vol vols p pp art para tab ref refs ver rte apt prop
    ca approx est ext tel jan feb mar apr jun jul aug sep sept oct nov dec
""")

# Punkt judges these by the word that follows. None is also a common word.
OTHERS = _words("""
    jr sr esq st ste ft ave blvd rd hwy inc corp co cos ltd bros dept univ assn dir
    etc vs cf al viz approx incl resp misc fig figs eq eqs vol vols pp
    oz fl pt lb lbs sq tsp tbsp hr hrs jan feb apr aug sep sept oct nov dec tues thurs fri
    ala ariz calif colo conn fla kan ky mich minn neb nev okla tenn vt wis wyo
""")

# After initials such as `U.S.`, only these words show that a new sentence has begun.
SENTENCE_OPENERS = _words("""
    A An The This That These Those There I He She It We You They His Her Its Our My Their
    But And Or So Yet However Meanwhile Still Then Now Also If When While Although Though Because
    As At In On For From By With After Before Since Despite According
    What Why How Who Where Some Many Most All Both One Not No Mr Mrs Ms Dr
""")


if TYPE_CHECKING:
    from nupunkt import PunktSentenceTokenizer

Span = tuple[int, int]

BYLINE_FIELD_WORDS = 12
_CONTEXT = 40  # characters on each side of a break that decide whether it stands

_OTHER_SPACE = re.compile(r"[^\S ]")
# Punkt is quadratic in a long run of marks. It loses nothing by seeing only the run's ends.
_LONG_RUN = re.compile(r"(?<!\S)(\S{20})(\S{20,})(\S{20})")
_NESTED_QUOTE = re.compile(r"""'(?<=[.!?]') "(?!\S)""")
_INNER_BREAK = re.compile(r"[.!?…][^ .!?…]*+ ++\S")
_LAST_WORD = re.compile(r"(?<![\w.'])([^\W\d]+)\.$")
_FIRST_WORD = re.compile(r"\w+")
_INITIALS = re.compile(r"\b(?:[^\W\d]\.){2,}$")
_INNER_MARK = re.compile(r"""(?: \.|[!?]["')]*|\.[)\]])$""")
_FULL_SENTENCE = re.compile(r"""\S[.!?]["')]*$""")


def sentence_spans(text: str) -> list[Span]:
    """The span of each sentence. Every letter and digit lies in one, and each holds some."""
    text = straighten(text)
    spans = [span for start, end in block_spans(text) for span in _split_block(text, start, end)]
    return list(_join_bylines(text, spans))


@cache
def _punkt() -> "PunktSentenceTokenizer":
    import nupunkt

    punkt = nupunkt.load_default_model()
    # The model takes thousands of plain words, such as `month` and `story`, for abbreviations.
    known = punkt.parameters.abbrev_types
    known -= {word for word in known if "." not in word and len(word) > 1}
    known |= OTHERS
    punkt.clear_decision_cache()
    return punkt


def _split_block(text: str, block_start: int, block_end: int) -> list[Span]:
    block = text[block_start:block_end]
    if not has_word(block):
        return []
    block = block.replace("\n", " ")
    if not block.isprintable():  # a quicker test than the pattern's, and no other space passes it
        block = _OTHER_SPACE.sub(" ", block)
    cased = not block.islower()
    spans: list[Span] = []
    seen_word = False
    for start, end in _punkt_spans(block):
        piece = block[start:end]
        is_new = seen_word and has_word(piece) and _break_stands(block, spans[-1], piece, cased)
        spans.append((start if is_new or not spans else spans.pop()[0], end))
        seen_word = seen_word or has_word(piece)
    return [(block_start + start, block_start + end) for start, end in spans]


def _punkt_spans(block: str) -> list[Span]:
    if not _INNER_BREAK.search(block):  # as in many a news paragraph
        return [(len(block) - len(block.lstrip()), len(block.rstrip()))]
    if max(map(len, block.split())) >= 60:
        block = _LONG_RUN.sub(lambda run: run[1] + "x" * len(run[2]) + run[3], block)
    # Punkt would give the second quote of `.' "` to the next sentence.
    return _punkt().spans(_NESTED_QUOTE.sub("'''", block))


def _break_stands(block: str, sentence: Span, following: str, cased: bool) -> bool:
    start, end = sentence
    if end - start <= 3 and block[start:end].rstrip(".").isdigit():  # a list within a line
        return False
    tail = block[max(start, end - _CONTEXT) : end]
    word = match[1] if (match := _LAST_WORD.search(tail)) else ""
    if word.lower() in TITLES and (word[0].isupper() or not following[0].isupper()):
        return False
    if word == "vs" or tail.lower().endswith(("e.g.", "i.e.")):
        return False
    if _INITIALS.search(tail):  # `in the U.S. The`, but `U.S. Secretary` and `non-U.S. firms`
        first = _FIRST_WORD.search(following)
        return first is not None and first[0] in SENTENCE_OPENERS
    if following[0].isdigit():
        return word.lower() not in BEFORE_NUMBERS
    if cased and following[0].isalpha() and following[:_CONTEXT].split()[0].islower():
        # `Boston, Mass. and`, `Yahoo! is`, or a line that was broken: `who . lives`.
        return not ((word.istitle() and len(word) <= 5) or _INNER_MARK.search(tail))
    return True


def _join_bylines(text: str, spans: list[Span]) -> Iterator[Span]:
    """Make one sentence of `By . Name . PUBLISHED: . 09:00 EST . | .`, on one line or several."""
    i = 0
    while i < len(spans):
        start, end = spans[i]
        i += 1
        first = text[start:end]
        if first.rstrip(" .").lower() in ("by", "published:", "updated:"):
            fields = 0
            while i < len(spans) and (not fields or _is_field(text[slice(*spans[i])])):
                end = spans[i][1]
                i, fields = i + 1, fields + 1
        yield start, end


def _is_field(piece: str) -> bool:
    return len(piece.split()) <= BYLINE_FIELD_WORDS and not _FULL_SENTENCE.search(piece[-_CONTEXT:])
