"""Lay out the shipped model's corpus: tokenized splits, plus raw stories but for 1,000 held out.

python benchmarks/news_corpus.py TABLES STORIES OUTPUT

TABLES holds train*, validation and test Parquet files in See et al.'s form, with the columns id,
article and highlights. STORIES is an archive of .story files. OUTPUT gets a folder `corpus` for
`download.path`, and `held-out.parquet` with the held-out stories as they were written.
"""

import sys
from pathlib import Path

import pandas as pd

from latsum.corpus.records import Example, is_blank
from latsum.corpus.stories import story_source
from latsum.text.tokenize import tokenize_document, tokenize_reference

HELD_OUT = 1000
COLUMNS = ["id", "article", "highlights"]


def tokenized(story: Example) -> tuple[str, str, str]:
    sentences = tokenize_document(story.document, tokenized=False)
    highlights = tokenize_reference(story.references[0], tokenized=False)
    return story.id, "\n".join(sentence.tokens for sentence in sentences), "\n".join(highlights)


def main(tables: Path, archive: Path, output: Path) -> None:
    corpus = output / "corpus"
    corpus.mkdir(parents=True)
    for pattern in ("train*", "validation*", "test*"):
        for file in tables.glob(pattern):
            (corpus / file.name).write_bytes(file.read_bytes())

    read = story_source(archive, "utf-8").examples()
    whole = (story for story in read if not is_blank(story.document) and any(story.references))
    stories = sorted(whole, key=lambda story: story.id)
    held_out = [(story.id, story.document, story.references[0]) for story in stories[:HELD_OUT]]
    pd.DataFrame(held_out, columns=COLUMNS).to_parquet(output / "held-out.parquet")
    rest = map(tokenized, stories[HELD_OUT:])
    pd.DataFrame(rest, columns=COLUMNS).to_parquet(corpus / "train-stories.parquet")


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
