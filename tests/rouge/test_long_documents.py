import random
import tracemalloc

import pytest

from latsum.rouge.fast import score_documents
from latsum.rouge.oracle.pairs import best_sources
from latsum.rouge.oracle.search import best_extracts
from latsum.text.tokenize import tokenize_document

JOBS = {
    "tokenize": lambda document, _, language: tokenize_document(
        " ".join(document), tokenized=False, language=language
    ),
    "oracle": lambda document, summary, language: list(
        best_extracts([document], [["\n".join(summary)]], "beam", 3, language)
    ),
    "pairs": lambda document, summary, language: best_sources(
        [document], [summary], ["rougeL"], language
    ),
    "rouge": lambda document, summary, language: score_documents(
        ["\n".join(document)], [["\n".join(summary)]], language
    ),
}


@pytest.mark.parametrize("language", ["en", "de"])
@pytest.mark.parametrize("job", JOBS)
def test_memory_is_linear_in_the_documents_length(job, language):
    rng, words = random.Random(0), [f"Word{i}" for i in range(200)]
    sentences = [" ".join(rng.choices(words, k=6)) + "." for _ in range(2030)]

    def peak(length):
        tracemalloc.start()
        try:
            JOBS[job](sentences[30 : 30 + length], sentences[:30], language)
            return tracemalloc.get_traced_memory()[1]
        finally:
            tracemalloc.stop()

    # What it costs to fill the caches depends on what earlier tests left in them.
    JOBS[job](sentences[30:], sentences[:30], language)
    assert peak(2000) < 6 * peak(500)
