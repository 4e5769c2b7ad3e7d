"""Signs, in a sample of a corpus, that `latsum init` was not told the whole story."""

import re
from collections.abc import Iterator, Sequence
from statistics import median

from latsum.corpus.records import Record
from latsum.pipeline.project.inspection import Findings
from latsum.pipeline.stages.corpus.tokenize import TokenizeParams

FEW_DOCUMENTS = 100

# A sixth of English prose, and rare in other languages.
_ENGLISH = frozenset(["the", "and", "of", "to", "that", "with", "for", "is", "this", "you", "it"])
_LINE_END = re.compile(r"""[.!?]["'’”“»«)]*\s*$""")
_INNER_END = re.compile(r"""[^\W\d]{4}[.!?]["'’”“»«)]* +\w""")
_PRINTED_LIST = re.compile(r"""\[\s*['"]""")


def data_hints(findings: Findings, text: TokenizeParams) -> Iterator[str]:
    sample = findings.sample
    if text.language == "en" and not _looks_english(sample):
        yield (
            "The text does not look like English. Name its language with --language, "
            "or tokenize.language in params.yaml."
        )
    if not text.sentence_per_line and _has_a_sentence_a_line(sample):
        yield (
            "The documents seem to have a sentence a line. To keep those breaks, "
            "use --sentence-per-line, or tokenize.sentence_per_line in params.yaml."
        )
    if all(_PRINTED_LIST.match(r.document) or _PRINTED_LIST.match(r.references[0]) for r in sample):
        yield (
            "The cells look like lists saved as text, ['...', '...'], and are read with their "
            "brackets. To keep lists, save the table as JSON Lines or Parquet."
        )
    if median(findings.summary_words) > median(findings.document_words):
        yield "The summaries are longer than the documents. Are the columns swapped?"
    if findings.kept.total() < FEW_DOCUMENTS:
        yield f"Under {FEW_DOCUMENTS} documents are too few to learn much, or to rank systems."


def _looks_english(sample: Sequence[Record]) -> bool:
    words = [word for record in sample for word in record.document.lower().split()]
    return sum(word in _ENGLISH for word in words) >= 0.04 * len(words)


def _has_a_sentence_a_line(sample: Sequence[Record]) -> bool:
    """Wrapped lines seldom end a sentence, and paragraphs often hold several."""
    lines = [line for record in sample for line in record.document.split("\n") if line.strip()]
    ended = sum(bool(_LINE_END.search(line[-20:])) for line in lines)
    several = sum(bool(_INNER_END.search(line)) for line in lines)
    return len(lines) >= 3 * len(sample) and ended > 0.6 * len(lines) > 12 * several
