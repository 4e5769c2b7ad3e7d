"""From texts to summaries, a batch at a time. The command and the Python API both run this."""

import logging
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import TypeVar

from latsum.corpus.limits import check_document, check_sentences
from latsum.models.extractive.choosing import Choice, Chooser, Document, Length
from latsum.summary import Sentence, Summary
from latsum.text import tokenize
from latsum.text.characters import has_word
from latsum.text.markup import prose_of
from latsum.text.scripts import is_mostly_discarded, is_unspaced

logger = logging.getLogger(__name__)

BATCH_DOCUMENTS = 32
BATCH_CHARACTERS = 400_000  # with each document padded to the longest, as a model may pad them
_WARNINGS_NAMED = 10

_BLANK = "there is no text, so the summary is empty."
_NO_ENDS = (
    "no sentence ends were found in a long run of words, which counts as one sentence. "
    "Add full stops, or, if each line is a sentence, use --sentence-per-line."
)
_FOREIGN = (
    "most letters are not English ones, and an English model cannot read them. Use the model "
    "lexrank with --language, or train one with the param tokenize.language."
)
_UNSPACED = (
    "the text is in a script without spaces between words, such as Chinese, Japanese or Thai. "
    "latsum cannot find its words, so the summary means little."
)
_OVER_BUDGET = "no sentence fits in so few words, so the summary is one longer sentence."


@dataclass(frozen=True)
class InputText:
    place: str  # for messages
    text: str
    is_list: bool = False  # it came as a list of sentences, which are now its lines


_Input = TypeVar("_Input", bound=InputText)


def summarize(
    sources: Iterable[_Input], chooser: Chooser, length: Length, sentence_per_line: bool | None
) -> Iterator[tuple[_Input, Summary]]:
    """Each source with its summary, in order. `sentence_per_line` overrides the model's habit."""
    by_line = chooser.sentence_per_line if sentence_per_line is None else sentence_per_line
    warned: Counter[str] = Counter()
    for batch in _batches(sources):
        splits = [_split(source, chooser.language, by_line) for source in batch]
        documents = [document for _, document in splits if document.sentences]
        choices = iter(chooser.choose(documents, length) if documents else [])
        for source, (spans, document) in zip(batch, splits, strict=True):
            if document.sentences:
                choice = next(choices)
                warnings = _warnings(source.text, document, choice, chooser.language, length)
                summary = _summary(source.text, spans, choice, warnings)
            else:
                summary = Summary.of([], {}, [_BLANK])
            warned.update(summary.warnings)
            for warning in summary.warnings:
                if warned[warning] <= _WARNINGS_NAMED:
                    logger.warning("%s: %s", source.place, warning)
            yield source, summary
    for warning, count in warned.items():
        if count > _WARNINGS_NAMED:
            logger.warning("In %s more documents, %s", f"{count - _WARNINGS_NAMED:,}", warning)


def _batches(sources: Iterable[_Input]) -> Iterator[list[_Input]]:
    batch: list[_Input] = []
    for source in sources:
        longest = max(len(member.text) for member in [*batch, source])
        if batch and longest * (len(batch) + 1) > BATCH_CHARACTERS:
            yield batch
            batch = []
        batch.append(source)
        if len(batch) == BATCH_DOCUMENTS:
            yield batch
            batch = []
    if batch:
        yield batch


def _split(
    source: InputText, language: str, by_line: bool
) -> tuple[list[tuple[int, int]], Document]:
    check_document(source.text, source.place)
    if not has_word(source.text):
        return [], Document.of([], [])
    prose = prose_of(source.text)
    sentences = tokenize.tokenize_document(
        prose,
        # Judged on this text alone, so that its summary does not depend on its neighbours.
        tokenized=tokenize.is_tokenized([prose]),
        language=language,
        sentence_per_line=by_line or source.is_list,
    )
    originals = [prose[sentence.start : sentence.end] for sentence in sentences]
    check_sentences(originals, source.place)
    spans = [(sentence.start, sentence.end) for sentence in sentences]
    return spans, Document.of([sentence.tokens for sentence in sentences], originals)


def _summary(
    text: str, spans: list[tuple[int, int]], choice: Choice, warnings: Iterable[str]
) -> Summary:
    sentences = (
        Sentence(text[slice(*spans[pick])], *spans[pick], float(choice.scores[pick]))
        for pick in choice.picks
    )
    return Summary.of(sentences, choice.expected_words, warnings)


def _warnings(
    text: str, document: Document, choice: Choice, language: str, length: Length
) -> Iterator[str]:
    longest = max(document.word_counts)
    if longest > 200 or (longest > 50 and not any(mark in text for mark in ".!?।؟։")):
        yield _NO_ENDS
    if is_unspaced(text):
        yield _UNSPACED
    elif language == "en" and is_mostly_discarded(text):
        yield _FOREIGN
    if length.words and sum(document.word_counts[pick] for pick in choice.picks) > length.words:
        yield _OVER_BUDGET
