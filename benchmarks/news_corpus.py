"""Lay out the corpus of `news`: tokenized splits, plus raw stories but for 1,000 held out.

python -m benchmarks.news_corpus DATA OUTPUT

DATA holds train*, validation and test Parquet files in See et al.'s form, with the columns id,
article and highlights, and cnn-stories.tgz. OUTPUT gets a folder `corpus` for `download.path`,
and `held-out.parquet` with the held-out stories as they were written.
"""

import sys
from pathlib import Path

import pandas as pd

from benchmarks import inputs
from benchmarks.inputs import HELD_OUT
from latsum.corpus.records import Example
from latsum.text.tokenize import tokenize_document, tokenize_reference

COLUMNS = ["id", "article", "highlights"]


def tokenized(story: Example) -> tuple[str, str, str]:
    sentences = tokenize_document(story.document, tokenized=False)
    highlights = tokenize_reference(story.references[0], tokenized=False)
    return story.id, "\n".join(sentence.tokens for sentence in sentences), "\n".join(highlights)


def main(tables: Path, output: Path) -> None:
    corpus = output / "corpus"
    corpus.mkdir(parents=True)
    for pattern in ("train*", "validation*", "test*"):
        for file in tables.glob(pattern):
            (corpus / file.name).write_bytes(file.read_bytes())

    stories = inputs.stories(tables)
    held_out = [(story.id, story.document, story.references[0]) for story in stories[:HELD_OUT]]
    pd.DataFrame(held_out, columns=COLUMNS).to_parquet(output / "held-out.parquet")
    rest = map(tokenized, stories[HELD_OUT:])
    pd.DataFrame(rest, columns=COLUMNS).to_parquet(corpus / "train-stories.parquet")


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
