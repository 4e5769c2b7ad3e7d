"""Documents labelled a second on one core: `python benchmarks/labelling.py FILE.parquet`.

FILE has CNN/DailyMail's columns `article` and `highlights`, with spaces between the tokens.
"""

import re
import time
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import click
import pyarrow.parquet as pq

from latsum.rouge.oracle import OracleMeasure, encode_documents, greedy_oracle, label_encoded
from latsum.rouge.pairs import best_sources
from latsum.rouge.scores import MEASURES

BATCH_SIZE = 2000
ORACLE_MEASURES: list[OracleMeasure] = ["rouge1", "rouge2"]
SENTENCE_BREAK = re.compile(r"(?<= [.!?]) ")
ENCODE, LABEL, PAIR = "strings to stem ids", "oracle from stem ids", "pairs from strings"


@click.command(help=__doc__)
@click.argument("file", type=click.Path(exists=True, dir_okay=False, path_type=Path))
def main(file: Path) -> None:
    seconds = dict.fromkeys([ENCODE, LABEL, PAIR], 0.0)
    totals: Counter[str] = Counter()

    @contextmanager
    def timed(step: str) -> Iterator[None]:
        start = time.process_time()  # CPU time, which other programs disturb least
        yield
        seconds[step] += time.process_time() - start

    # Compile or load the kernels before the clock starts. The stem cache stays cold.
    greedy_oracle([["a b"]], [["a b"]], ORACLE_MEASURES, None)
    best_sources([["a b"]], [["a b"]], MEASURES)

    for batch in pq.ParquetFile(file).iter_batches(BATCH_SIZE, columns=["article", "highlights"]):
        documents = [SENTENCE_BREAK.split(text) for text in batch["article"].to_pylist()]
        references = batch["highlights"].to_pylist()
        with timed(ENCODE):
            encoded = encode_documents(documents, [[text] for text in references])
        with timed(LABEL):
            summaries = label_encoded(encoded, ORACLE_MEASURES, None)
        with timed(PAIR):
            best_sources(documents, [text.split("\n") for text in references], MEASURES)
        totals["documents"] += len(documents)
        totals["sentences"] += sum(map(len, documents))
        totals["picks"] += sum(len(summary.picks) for summary in summaries)

    seconds["oracle from strings"] = seconds[ENCODE] + seconds[LABEL]
    print(", ".join(f"{count:,} {name}" for name, count in totals.items()))
    for step, spent in seconds.items():
        print(f"{step:22}{totals['documents'] / spent:8,.0f} documents a second")


if __name__ == "__main__":
    main()
