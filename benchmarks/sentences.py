"""How well the splitter finds the line breaks of a table whose texts have a sentence a line.

python benchmarks/sentences.py TABLE COLUMN LANGUAGE
"""

import re
import sys
from itertools import accumulate
from pathlib import Path

from latsum.corpus.formats.tables import read_rows
from latsum.languages import BY_CHARACTER
from latsum.text.tokenize import split_sentences

END_MARK = re.compile(r"""[.!?。！？]["“)」]*$""")


def main(table: str, column: str, language: str) -> None:
    documents = hits = found = wanted = 0
    space = "" if language in BY_CHARACTER else " "
    for row in read_rows(Path(table), [column]):
        # Once the lines are joined, nothing could show where a heading or a list item ends.
        lines = [line.strip() for line in row.document(column).split("\n")]
        lines = [line for line in lines if END_MARK.search(line)]
        true_ends = {end - len(space) for end in accumulate(len(line + space) for line in lines)}
        ends = {end for _, end in split_sentences(space.join(lines), language)}
        documents += 1
        hits += len(ends & true_ends)
        found += len(ends)
        wanted += len(true_ends)
    print(f"{documents:,} documents, {wanted:,} sentences")
    print(f"precision {hits / found:.3f}, recall {hits / wanted:.3f}")


if __name__ == "__main__":
    main(*sys.argv[1:])
