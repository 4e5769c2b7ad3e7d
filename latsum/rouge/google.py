"""Google's `rouge-score` package, a measure close to ROUGE-1.5.5 but not the same."""

from collections.abc import Sequence

import numpy as np
from rouge_score.rouge_scorer import RougeScorer
from rouge_score.tokenizers import DefaultTokenizer

from latsum.rouge.scores import Floats

# Its plain `rougeL` ignores sentence breaks.
_TYPES = ["rouge1", "rouge2", "rougeLsum"]


def score_documents(summaries: Sequence[str], references: Sequence[Sequence[str]]) -> Floats:
    """For each document and measure, the scores against the reference with the best F."""
    # Left to make its own tokenizer, the package logs a line and so configures the root logger.
    scorer = RougeScorer(_TYPES, tokenizer=DefaultTokenizer(use_stemmer=True))
    rows = map(scorer.score_multi, references, summaries)
    return np.array([[row[name] for name in _TYPES] for row in rows], np.float64)
