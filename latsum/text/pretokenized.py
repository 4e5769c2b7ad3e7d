"""Text that is already in See et al.'s form: recognising it, and finding its sentences."""

import re
from collections.abc import Iterator, Sequence
from itertools import islice

SAMPLE_DOCUMENTS = 200
SAMPLE_CHARACTERS = 5000

# A whole token `.`, `!` or `?` with the closing tokens after it, or a line break.
# The pattern opens with one character class, which lets `re` skip ahead to it quickly.
_SENTENCE_END = re.compile(
    r"[.!?\n](?:(?<=\n)|(?<!\S.)(?!\S)(?:[^\S\n]++(?:''|[.!?')])(?!\S))*+)",
)
_FREE_MARK = re.compile(r"(?<!\S)[.,!?;](?!\S)")
# Full stops are counted only after a long word: tokenized text keeps those of `mr.` and `calif.`.
_ATTACHED_MARK = re.compile(r"""\w[,!?;](?!\S)|[^\W\d]{6}\.(?!\S)|\w\.$|["“”]|\wn['’]t\b""", re.M)


def is_tokenized(texts: Sequence[str]) -> bool:
    """Whether a corpus is in lower case with its punctuation set apart, judged from a sample."""
    step = max(1, len(texts) // SAMPLE_DOCUMENTS)
    sample = "\n".join(texts[i][:SAMPLE_CHARACTERS] for i in range(0, len(texts), step))
    # The published corpus has a stray capital in about one article of 300.
    if next(islice(filter(str.isupper, sample), len(sample) // 1000, None), None):
        return False
    return len(_FREE_MARK.findall(sample)) > 10 * len(_ATTACHED_MARK.findall(sample))


def sentence_spans(text: str) -> Iterator[tuple[int, int]]:
    """The span of each sentence, without the whitespace around it."""
    start = 0
    for end in [match.end() for match in _SENTENCE_END.finditer(text)] + [len(text)]:
        piece = text[start:end].lstrip()
        if piece:
            start = end - len(piece)
            yield start, start + len(piece.rstrip())
        start = end
