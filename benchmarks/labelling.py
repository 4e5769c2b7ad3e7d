"""Greedy labels, on ROUGE-1 plus ROUGE-2, from tokenized sentences."""

import re
from collections.abc import Callable
from itertools import chain, pairwise
from statistics import fmean
from types import SimpleNamespace

from benchmarks.harness import OURS, Contender, Job, require
from benchmarks.inputs import Articles, tokenized_articles
from latsum.rouge.stems import stem
from latsum.rouge.terms import words

Picks = list[list[int]]
SETS, LOOP = "Python sets", "a loop over rouge-score"
SHARD_SIZE = 2000
_NOT_A_WORD = re.compile(r"[^a-z0-9 ]")


def ours(articles: Articles) -> Callable[[], Picks]:
    from latsum.rouge.oracle.greedy import greedy_oracle

    def label(shard: Articles) -> Picks:
        documents = [sentences for sentences, _ in shard]
        references = [["\n".join(highlights)] for _, highlights in shard]
        found = greedy_oracle(documents, references, ["rouge1", "rouge2"], None)
        return [summary.picks for summary in found]

    label([(["warm words"], ["warm words"])])
    shards = [articles[at : at + SHARD_SIZE] for at in range(0, len(articles), SHARD_SIZE)]
    return lambda: list(chain.from_iterable(map(label, shards)))


def greedily(count: int, value: Callable[[list[int]], float]) -> list[int]:
    picks: list[int] = []
    best = 0.0
    while True:
        choice = None
        for sentence in range(count):
            if sentence not in picks and (trial := value([*picks, sentence])) > best + 1e-12:
                choice, best = sentence, trial
        if choice is None:
            return picks
        picks.append(choice)


def python_sets(articles: Articles) -> Callable[[], Picks]:
    """The usual script: each sentence's n-grams as sets, with no stems and no counts."""

    def grams(text: str) -> tuple[set[str], set[tuple[str, str]]]:
        tokens = _NOT_A_WORD.sub("", text).split()
        return set(tokens), set(pairwise(tokens))

    def label(sentences: list[str], highlights: list[str]) -> list[int]:
        wanted, held = grams(" ".join(highlights)), list(map(grams, sentences))

        def value(picks: list[int]) -> float:
            total = 0.0
            for n, reference in enumerate(wanted):
                summary = set().union(*(held[pick][n] for pick in picks))
                total += 2 * len(summary & reference) / (len(summary) + len(reference) or 1)
            return total

        return greedily(len(sentences), value)

    return lambda: [label(*article) for article in articles]


def rouge_score_loop(articles: Articles) -> Callable[[], Picks]:
    """With the official stems, so that its picks must be ours."""
    from rouge_score.rouge_scorer import RougeScorer

    stems = SimpleNamespace(tokenize=lambda text: list(map(stem, words(text, "en"))))
    scorer = RougeScorer(["rouge1", "rouge2"], tokenizer=stems)

    def label(sentences: list[str], highlights: list[str]) -> list[int]:
        def value(picks: list[int]) -> float:
            summary = " ".join(sentences[pick] for pick in sorted(picks))
            return sum(f for *_, f in scorer.score(" ".join(highlights), summary).values())

        return greedily(len(sentences), value)

    return lambda: [label(*article) for article in articles]


def compare(peer: str, articles: Articles, ours: Picks, theirs: Picks) -> str:
    from latsum import score_batch

    def rouge(labels: Picks) -> float:
        pairs = zip(articles, labels, strict=False)
        summaries = ["\n".join(each[0][pick] for pick in sorted(picks)) for each, picks in pairs]
        scores = score_batch(summaries, ["\n".join(highlights) for _, highlights in articles])
        return fmean(scores["rouge1_f"] + scores["rouge2_f"]) / 2

    same = fmean(sorted(a) == sorted(b) for a, b in zip(ours, theirs, strict=False))
    require(same == 1 if peer == LOOP else same > 0.4, f"{peer} picks alike in {same:.0%}")
    return f"the same picks in {same:.0%}; ours score {rouge(ours) - rouge(theirs):+.2f}"


JOB = Job(
    "Greedy labels, from tokens",
    tokenized_articles,
    {
        OURS: Contender(ours),
        SETS: Contender(python_sets),
        LOOP: Contender(rouge_score_loop, most_rows=100),
    },
    compare,
)
