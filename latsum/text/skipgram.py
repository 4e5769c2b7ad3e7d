"""Skip-gram word vectors, trained by `fasttext` in a child process."""

import json
import logging
import os
import subprocess
import sys
import tempfile
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from latsum.errors import LatsumError

logger = logging.getLogger(__name__)

# fastText's own 2,000,000 character n-gram buckets take 2.4 GB at 300 dimensions.
MAX_BUCKETS = 200_000
BUCKETS_PER_WORD = 10


def train_vectors(
    corpus: Path,
    words: Sequence[str],
    *,
    dimension: int,
    epochs: int,
    min_count: int,
    subwords: bool,
    threads: int,
    seed: int,
) -> tuple[np.ndarray, np.ndarray]:
    """Train on a file of one tokenized sentence a line; return `words`' vectors and a found mask.

    A word seen fewer than `min_count` times gets zeros or, with `subwords`, the mean of its
    character n-grams. Only `threads=1` repeats exactly.
    """
    settings = {
        "input": str(corpus),
        "model": "skipgram",
        "dim": dimension,
        "epoch": epochs,
        "minCount": min_count,
        "minn": 3 if subwords else 0,
        "maxn": 6 if subwords else 0,
        "bucket": min(MAX_BUCKETS, BUCKETS_PER_WORD * (len(words) + 1)) if subwords else 0,
        "thread": threads,
        "verbose": 0,
    }
    # Thread i draws from seed + i, and its generator takes the seed 0 for 1.
    job = {"settings": settings, "seed": 1 + seed * threads % 2**30, "words": list(words)}
    logger.info("Training skip-gram vectors: %d dimensions, %d epochs", dimension, epochs)
    with tempfile.TemporaryDirectory(dir=corpus.parent, prefix="skipgram-") as folder:
        output = Path(folder) / "vectors.npy"
        child = subprocess.run(
            [sys.executable, "-m", __name__, output],
            input=json.dumps(job).encode(),
            capture_output=True,
            # With under 10 threads fastText leaves most of its matrix uninitialised, and then
            # fails with NaN. This makes glibc hand out zeroed memory.
            env={**os.environ, "MALLOC_PERTURB_": "255"},
        )
        if child.returncode != 0:
            raise LatsumError(_failure_message(corpus, min_count, child))
        vectors = np.load(output)
    return vectors, vectors.any(axis=1)


def _failure_message(
    corpus: Path, min_count: int, child: subprocess.CompletedProcess[bytes]
) -> str:
    stderr = child.stderr.decode(errors="replace").strip()
    if "Empty vocabulary" in stderr:
        return f"No word occurs {min_count} times in {corpus}. Lower min_count, or use more text."
    if child.returncode < 0:
        return (
            f"fastText was stopped by signal {-child.returncode} while training on {corpus}. "
            "If memory ran out, lower the dimension or raise min_count."
        )
    cause = stderr.splitlines()[-1] if stderr else f"exit status {child.returncode}"
    return f"fastText could not train on {corpus}: {cause}"


def _train_in_child(output: Path) -> None:
    import fasttext

    job = json.load(sys.stdin)
    # `train_unsupervised` refuses a seed as an argument, but reads one from its defaults.
    fasttext.FastText.unsupervised_default["seed"] = job["seed"]
    model = fasttext.train_unsupervised(**job["settings"])
    if model.words == [fasttext.EOS]:  # fastText counts the line end as a word
        sys.exit("Empty vocabulary")
    vectors = np.zeros((len(job["words"]), model.get_dimension()), dtype=np.float32)
    for row, word in enumerate(job["words"]):
        vectors[row] = model.get_word_vector(word)
    np.save(output, vectors)


if __name__ == "__main__":
    _train_in_child(Path(sys.argv[1]))
