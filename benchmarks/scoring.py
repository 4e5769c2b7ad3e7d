"""ROUGE: the whole command against the Perl script, and the API against the Python packages."""

import json
import subprocess
import sys
from collections.abc import Callable
from functools import partial
from importlib import import_module
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from benchmarks.harness import OURS, Contender, Job, require
from benchmarks.inputs import summary_pairs

Pairs = list[tuple[str, str]]
TYPES = ["rouge1", "rouge2", "rougeLsum"]


def our_command(pairs: Pairs) -> Callable[[], Any]:
    def run(rows: Pairs) -> Any:
        with TemporaryDirectory() as folder:
            file = Path(folder, "pairs.jsonl")
            lines = (json.dumps({"summary": a, "reference": b}) for a, b in rows)
            file.write_text("\n".join(lines))
            command = [sys.executable, "-m", "latsum", "score", file, "--format", "json"]
            return json.loads(subprocess.run(command, check=True, capture_output=True).stdout)

    run(pairs[:1])
    return partial(run, pairs)


def perl_script(pairs: Pairs) -> Callable[[], Any]:
    from latsum.rouge.engines import score

    return lambda: score([a for a, _ in pairs], [[b] for _, b in pairs], "perl").report()


def same_digits(peer: str, pairs: Pairs, ours: Any, theirs: Any) -> str:
    require(ours | {"signature": ""} == theirs | {"signature": ""}, f"{ours} and {theirs}")
    return "every average and interval is equal"


def our_function(pairs: Pairs) -> Callable[[], Any]:
    from latsum import score_batch

    def run() -> Any:
        columns = score_batch(*zip(*pairs, strict=True))
        return [columns[f"rouge{name}_f"] for name in "12L"]

    score_batch(["one warm word"], ["one warm word"])
    return run


def package(name: str, pairs: Pairs) -> Callable[[], Any]:
    scorer = import_module(f"{name}.rouge_scorer").RougeScorer(TYPES, use_stemmer=True)
    score_all = getattr(scorer, "score_batch", partial(map, scorer.score))

    def run() -> Any:
        rows = list(score_all([b for _, b in pairs], [a for a, _ in pairs]))
        return [[100 * row[name].fmeasure for row in rows] for name in TYPES]

    return run


def close_means(peer: str, pairs: Pairs, ours: Any, theirs: Any) -> str:
    """They stem differently, as docs/rouge.md says."""
    gaps = [abs(sum(a[: len(b)]) - sum(b)) / len(pairs) for a, b in zip(ours, theirs, strict=True)]
    require(max(gaps) < 1, f"{peer}'s means differ by {gaps}")
    return f"mean F1 within {max(gaps):.2f}"


COMMAND = Job(
    "`latsum score` with intervals, as a whole command",
    summary_pairs,
    {
        OURS: Contender(our_command, is_command=True),
        "ROUGE-1.5.5.pl": Contender(perl_script, is_command=True),
    },
    same_digits,
    rounds=1,
)
IN_PROCESS = Job(
    "ROUGE-1, 2 and L in process, from strings",
    summary_pairs,
    {
        OURS: Contender(our_function),
        "rouge-score-rs": Contender(partial(package, "rouge_score_rs"), needs="rouge_score_rs"),
        "rouge-score": Contender(partial(package, "rouge_score"), most_rows=2000),
    },
    close_means,
)
