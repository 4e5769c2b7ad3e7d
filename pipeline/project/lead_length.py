"""The number of opening sentences that best matches a corpus's summaries."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from latsum.corpus.records import Record
from latsum.rouge.terms import stemmer, words
from latsum.text.tokenize import is_tokenized, tokenize_document


class LeadLength(NamedTuple):
    sentences: int
    rouge1: float  # its mean F1 on the sample, from 0 to 100
    sentence_words: float  # the mean length of any sentence


def best_lead_length(
    sample: Sequence[Record], *, language: str, sentence_per_line: bool
) -> LeadLength:
    """The length with the best mean ROUGE-1; of equals, the shortest."""
    tokenized = is_tokenized([record.document for record in sample])
    curves, sentence_count, word_count = [], 0, 0
    for record in sample:
        spans = tokenize_document(
            record.document,
            tokenized=tokenized,
            language=language,
            sentence_per_line=sentence_per_line,
        )
        sentences = [record.document[span.start : span.end] for span in spans]
        curves.append(lead_scores(sentences, record.references, language) or [0.0])
        sentence_count += len(sentences)
        word_count += len(record.document.split())

    # A lead that is longer than a document is the whole document.
    totals = [
        sum(curve[min(index, len(curve) - 1)] for curve in curves)
        for index in range(max(map(len, curves)))
    ]
    best = max(totals)
    return LeadLength(
        totals.index(best) + 1, 100 * best / len(sample), word_count / max(1, sentence_count)
    )


def lead_scores(sentences: Sequence[str], references: Sequence[str], language: str) -> list[float]:
    """ROUGE-1 F1 of the first 1, 2, 3... sentences, in one pass and with nothing to compile."""
    stem = stemmer(language)
    unmatched = [Counter(map(stem, words(text, language))) for text in references]
    # As in the official script, the counts are summed over the references.
    hits, size, scores = 0, sum(counts.total() for counts in unmatched), []
    for sentence in sentences:
        for term in map(stem, words(sentence, language)):
            size += len(references)
            for counts in unmatched:
                if counts[term]:
                    counts[term] -= 1
                    hits += 1
        scores.append(2 * hits / max(1, size))
    return scores
