"""Speed and token F1 of the word tokenizer against NLTK's, on an archive of `.story` files.

python benchmarks/tokenizer.py cnn_stories.tgz
"""

import tarfile
import time
from collections import Counter
from collections.abc import Callable, Iterator
from itertools import islice
from pathlib import Path

import click
from nltk.tokenize import NLTKWordTokenizer

from latsum.text import words
from latsum.text.tokenize import tokenize_document


def read_articles(archive: Path) -> Iterator[str]:
    with tarfile.open(archive, "r|*") as tar:
        for member in tar:
            if member.name.endswith(".story") and (file := tar.extractfile(member)):
                yield file.read().decode().partition("@highlight")[0]


def timed(function: Callable[[str], object], texts: list[str]) -> tuple[list, float]:
    """Results and CPU seconds, starting from an empty cache."""
    words._tokenize_chunk.cache_clear()
    start = time.process_time()
    results = [function(text) for text in texts]
    return results, time.process_time() - start


def token_f1(ours: list[str], theirs: list[list[str]]) -> float:
    """F1 of the tokens that both give for the same sentence, without regard to case."""
    shared = total = 0
    for tokens, expected in zip(ours, theirs, strict=True):
        a, b = Counter(tokens.split()), Counter(map(str.lower, expected))
        shared += (a & b).total()
        total += a.total() + b.total()
    return 2 * shared / total


@click.command(help=__doc__)
@click.argument("archive", type=click.Path(exists=True, dir_okay=False, path_type=Path))
@click.option("--stories", default=1000, show_default=True, help="How many stories to read.")
def main(archive: Path, stories: int) -> None:
    articles = list(islice(read_articles(archive), stories))
    tokenize_document("Load the model. It is not timed.", tokenized=False)
    documents, raw_time = timed(lambda text: tokenize_document(text, tokenized=False), articles)
    sentences = [
        article[sentence.start : sentence.end]
        for article, document in zip(articles, documents, strict=True)
        for sentence in document
    ]
    ours, word_time = timed(words.tokenize_sentence, sentences)
    theirs, nltk_time = timed(NLTKWordTokenizer().tokenize, sentences)
    whole = [[sentence.tokens for sentence in document] for document in documents]
    lines = [" ".join(document) for document in whole]
    _, pass_time = timed(lambda text: tokenize_document(text, tokenized=True), lines)

    count = sum(len(sentence.split()) for sentence in sentences)
    print(f"{len(articles):,} stories, {len(sentences):,} sentences, {count:,} words")
    print(f"{'':28}{'words/s':>12}{'x NLTK':>9}{'F1':>9}")
    for name, seconds, tokens in [
        ("NLTK, words alone", nltk_time, None),
        ("latsum, words alone", word_time, ours),
        ("latsum, sentences and words", raw_time, [s for document in whole for s in document]),
        ("latsum, already tokenized", pass_time, None),
    ]:
        f1 = f"{token_f1(tokens, theirs):.4f}" if tokens else ""
        print(f"{name:28}{count / seconds:12,.0f}{nltk_time / seconds:9.1f}{f1:>9}")


if __name__ == "__main__":
    main()
