"""Google's `rouge-score` package, a measure close to ROUGE-1.5.5 but not the same."""

from collections.abc import Sequence

import numpy as np
from rouge_score.rouge_scorer import RougeScorer
from rouge_score.tokenizers import DefaultTokenizer

from latsum.rouge.scores import Floats
from latsum.rouge.terms import stemmer, words

# Its plain `rougeL` ignores sentence breaks.
_TYPES = ["rouge1", "rouge2", "rougeLsum"]


class _UnicodeTokenizer:
    def __init__(self, language: str) -> None:
        self.language = language

    def tokenize(self, text: str) -> list[str]:
        return list(map(stemmer(self.language), words(text, self.language)))


def score_documents(
    summaries: Sequence[str], references: Sequence[Sequence[str]], language: str = "en"
) -> Floats:
    """For each document and measure, the scores against the reference with the best F."""
    # Left to make its own tokenizer, the package logs a line and so configures the root logger.
    tokenizer = (
        DefaultTokenizer(use_stemmer=True) if language == "en" else _UnicodeTokenizer(language)
    )
    scorer = RougeScorer(_TYPES, tokenizer=tokenizer)
    rows = map(scorer.score_multi, references, summaries)
    return np.array([[row[name] for name in _TYPES] for row in rows], np.float64)
