"""How often a single text is given the wrong language: `detection.py TABLE COLUMN LANGUAGE`."""

import sys
from collections import Counter
from pathlib import Path

from latsum.corpus.formats.tables import read_rows
from latsum.text.detection import detect_language


def main(table: str, column: str, language: str) -> None:
    texts = [row.document(column) for row in read_rows(Path(table), [column])]
    lines = [line for text in texts for line in text.split("\n") if line.strip()]
    print(f"The whole column: {detect_language(texts)}")
    for name, units in (("texts", texts), ("lines", lines)):
        wrong = Counter(code for unit in units if (code := detect_language([unit])) != language)
        print(f"Of {len(units):,} {name}, {wrong.total():,} are wrong: {dict(wrong)}")


if __name__ == "__main__":
    main(*sys.argv[1:])
