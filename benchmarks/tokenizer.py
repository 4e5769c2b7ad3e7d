"""Sentences and tokens from raw text, against NLTK."""

from collections import Counter
from collections.abc import Callable

from benchmarks.harness import OURS, Contender, Job, require
from benchmarks.inputs import Stories, raw_stories
from latsum.text.tokenize import tokenize_document

Documents = list[list[str]]


class Nltk:
    """`sent_tokenize` and `word_tokenize`, with a Punkt that needs no download."""

    def __init__(self, stories: Stories) -> None:
        from nltk.tokenize import NLTKWordTokenizer, PunktSentenceTokenizer

        self.punkt = PunktSentenceTokenizer("\n\n".join(text for text, _ in stories[:200]))
        self.to_words = NLTKWordTokenizer().tokenize

    def to_sentences(self, text: str) -> list[str]:
        return [part for line in text.split("\n") for part in self.punkt.tokenize(line)]


def ours(stories: Stories) -> Callable[[], Documents]:
    tokenize_document("Compile the patterns. It is not timed.", tokenized=False)
    return lambda: [
        [sentence.tokens for sentence in tokenize_document(text, tokenized=False)]
        for text, _ in stories
    ]


def nltk(stories: Stories) -> Callable[[], Documents]:
    peer = Nltk(stories)
    return lambda: [
        [" ".join(peer.to_words(sentence)).lower() for sentence in peer.to_sentences(text)]
        for text, _ in stories
    ]


def compare(peer: str, stories: Stories, ours: Documents, theirs: Documents) -> str:
    def f1(items: Callable[[list[str]], list[str]]) -> float:
        pairs = [(Counter(items(a)), Counter(items(b))) for a, b in zip(ours, theirs, strict=True)]
        return 2 * sum((a & b).total() for a, b in pairs) / sum((a + b).total() for a, b in pairs)

    tokens = f1(lambda document: " ".join(document).split())
    sentences = f1(lambda document: ["".join(filter(str.isalnum, each)) for each in document])
    require(tokens > 0.95 and sentences > 0.85, f"F1 is {tokens:.3f} and {sentences:.3f}")
    return f"F1 {tokens:.4f} on tokens, {sentences:.3f} on sentences"


JOB = Job(
    "Sentences and tokens, from raw text",
    raw_stories,
    {OURS: Contender(ours), "NLTK": Contender(nltk, needs="nltk")},
    compare,
)
