"""Read a user's corpus once, as `download` will, and measure what its settings depend on."""

import random
import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from latsum.corpus.records import Record, Skipped, Split
from latsum.corpus.sources import Corpus, Draw, read_corpus
from latsum.models.extractive.choosing import count_words
from latsum.text.tokenize import is_tokenized, tokenize_document

SAMPLE_SIZE = 200

_LINE_END = re.compile(r"""[.!?…।؟。！？]["'’”“»«)）」』]*\s*$""")
_INNER_END = re.compile(r"""[^\W\d]{4} ?[.!?]["'’”“»«)]* +\w|[。！？]\w""")


@dataclass
class Findings:
    kept: Counter[Split] = field(default_factory=Counter)
    skipped: Counter[str] = field(default_factory=Counter)  # by reason
    sentence_lists: int = 0
    most_references: int = 0
    # The rest is of the training split alone, so that no setting is chosen on held-out text.
    document_words: list[int] = field(default_factory=list)
    summary_words: list[int] = field(default_factory=list)
    sample: list[Record] = field(default_factory=list)  # with each document cut to its opening


def inspect_corpus(source: Corpus, draw: Draw) -> Findings:
    findings, lottery = Findings(), random.Random(0)
    for row in read_corpus(source, draw):
        if isinstance(row, Skipped):
            findings.skipped[row.reason] += 1
            continue
        findings.kept[row.split] += 1
        findings.sentence_lists += row.is_sentence_list
        findings.most_references = max(findings.most_references, len(row.references))
        if row.split == "train":
            findings.document_words.append(count_words(row.document))
            findings.summary_words += map(count_words, row.references)
            # A reservoir, since a corpus is often sorted by its source or date.
            if len(findings.sample) < SAMPLE_SIZE:
                findings.sample.append(_opening(row))
            elif (place := lottery.randrange(findings.kept["train"])) < SAMPLE_SIZE:
                findings.sample[place] = _opening(row)
    return findings


def _opening(record: Record) -> Record:
    """Enough of the document for any lead that could suit its summary."""
    characters = min(2_000 + 3 * max(map(len, record.references)), 30_000)
    if not record.blocks:
        return replace(record, document=record.document[:characters])
    # A title page and contents may come first.
    characters += next(
        (
            block.start
            for block in record.blocks
            if block.kind.is_prose and block.end - block.start > 200
        ),
        0,
    )
    blocks = [
        block._replace(end=min(block.end, characters))
        for block in record.blocks
        if block.start < characters
    ]
    return replace(record, document=record.document[:characters], blocks=blocks)


def has_a_sentence_a_line(findings: Findings, language: str, abbreviations: Sequence[str]) -> bool:
    """Whether the documents are lists of sentences, or lines that splitting would spoil."""
    if 2 * findings.sentence_lists > findings.kept.total():
        return True
    # A PDF, a Word file or a web page has a paragraph on each line.
    texts = [record.document for record in findings.sample if record.blocks is None]
    lines = [line.strip() for text in texts for line in text.splitlines() if line.strip()]
    if len(lines) < 3 * len(findings.sample):
        return False
    ended = sum(bool(_LINE_END.search(line[-20:])) for line in lines) / len(lines)
    several = sum(bool(_INNER_END.search(line)) for line in lines) / len(lines)
    capitals = sum(line[0].isupper() for line in lines) / len(lines)
    # Paragraphs often hold several sentences, and wrapped lines seldom end or begin one.
    if several > 0.05 or (ended < 0.6 and capitals < 0.9):
        return False
    # A model remembers this, and would take a new paragraph for one sentence. So it must matter.
    return _share_found(lines, texts, language, abbreviations) < 0.98


def _share_found(
    lines: Sequence[str], texts: Sequence[str], language: str, abbreviations: Sequence[str]
) -> float:
    """Of the lines, those that the splitter gives as sentences anyway."""
    tokenized = is_tokenized(texts)
    found = {
        text[sentence.start : sentence.end]
        for text in texts
        for sentence in tokenize_document(
            text, tokenized=tokenized, language=language, abbreviations=abbreviations
        )
    }
    return sum(line in found for line in lines) / len(lines)
