"""Read a user's corpus once, as `download` will, and measure what its settings depend on."""

import random
from collections import Counter
from dataclasses import dataclass, field, replace

from latsum.corpus.records import Record, Skipped, Split
from latsum.corpus.sources import Corpus, Draw, read_corpus

SAMPLE_SIZE = 200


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
            findings.document_words.append(len(row.document.split()))
            findings.summary_words += [len(text.split()) for text in row.references]
            # A reservoir, since a corpus is often sorted by its source or date.
            if len(findings.sample) < SAMPLE_SIZE:
                findings.sample.append(_opening(row))
            elif (place := lottery.randrange(findings.kept["train"])) < SAMPLE_SIZE:
                findings.sample[place] = _opening(row)
    return findings


def _opening(record: Record) -> Record:
    """Enough of the document for any lead that could suit its summary."""
    characters = min(2_000 + 3 * max(map(len, record.references)), 30_000)
    return replace(record, document=record.document[:characters])
