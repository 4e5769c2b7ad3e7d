"""ROUGE F in exact fractions, written for clarity, to check the kernels against."""

import re
from collections import Counter
from fractions import Fraction

from latsum.rouge.stems import stem


def stems(text):
    return [stem(word.lower()) for word in re.findall("[A-Za-z0-9]+", text)]


def ngrams(tokens, n):
    return Counter(tuple(tokens[i : i + n]) for i in range(len(tokens) - n + 1))


def lcs_length(left, right):
    row = [0] * (len(right) + 1)
    for token in left:
        above, row = row, [0]
        for j, other in enumerate(right):
            row.append(above[j] + 1 if token == other else max(above[j + 1], row[j]))
    return row[-1]


def f_score(summary, references, measure):
    """For `rougeL`, every text counts as one sentence."""
    ours, hits, total = stems(summary), 0, 0
    for theirs in map(stems, references):
        n = 2 if measure == "rouge2" else 1
        shared = (ngrams(ours, n) & ngrams(theirs, n)).total()
        hits += lcs_length(ours, theirs) if measure == "rougeL" else shared
        total += ngrams(ours, n).total() + ngrams(theirs, n).total()
    return Fraction(2 * hits, total or 1)


def mean_f(summary, references, measures):
    return sum(f_score(summary, references, measure) for measure in measures) / len(measures)
