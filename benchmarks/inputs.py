"""The benchmarks' inputs, as plain lists. docs/speed.md says what the folder must hold."""

from pathlib import Path

from latsum.corpus.formats.stories import story_source
from latsum.corpus.formats.tables import read_rows
from latsum.corpus.records import Example, is_blank
from latsum.text.tokenize import tokenize_document, tokenize_reference

HELD_OUT = 1000  # the first stories by id, which the shipped model never saw

Articles = list[tuple[list[str], list[str]]]  # each one's sentences, and its highlights
Stories = list[tuple[str, str]]  # each one's raw text, and its highlights


def summary_pairs(data: Path) -> list[tuple[str, str]]:
    return _columns(data / "pointer-coverage-outputs.parquet", "summary", "reference")


def tokenized_articles(data: Path) -> Articles:
    return [
        (
            [sentence.tokens for sentence in tokenize_document(article, tokenized=True)],
            tokenize_reference(highlights, tokenized=True),
        )
        for article, highlights in _columns(data / "test.parquet", "article", "highlights")
    ]


def some_articles(count: int, data: Path) -> Articles:
    """From all through the split, which has CNN's shorter articles first."""
    articles = tokenized_articles(data)
    return articles[:: max(1, len(articles) // count)][:count]


def stories(data: Path) -> list[Example]:
    read = story_source(data / "cnn-stories.tgz", "utf-8").examples()
    whole = (story for story in read if not is_blank(story.document) and any(story.references))
    return sorted(whole, key=lambda story: story.id)


def raw_stories(data: Path) -> Stories:
    return [(story.document, story.references[0]) for story in stories(data)[:HELD_OUT]]


def _columns(file: Path, first: str, second: str) -> list[tuple[str, str]]:
    rows = read_rows(file, [first, second], encoding="utf-8")
    return [(row.text(first), row.text(second)) for row in rows]
