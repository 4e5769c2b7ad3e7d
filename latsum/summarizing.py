"""From texts to summaries, a batch at a time. The command and the Python API both run this."""

import logging
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from statistics import median
from typing import NamedTuple, TypeVar

from latsum.corpus.limits import check_document, check_sentences
from latsum.messages import printable
from latsum.models.extractive.choosers import NamedModel
from latsum.models.extractive.choosing import Choice, Chooser, Document, Length, count_words
from latsum.summary import Sentence, Summary
from latsum.text import tokenize
from latsum.text.characters import has_word
from latsum.text.detection import detect_language, is_foreign, sample_of
from latsum.text.markup import prose_of
from latsum.text.scripts import is_mostly_discarded, is_unspaced_alphabet

logger = logging.getLogger(__name__)

BATCH_DOCUMENTS = 32
BATCH_CHARACTERS = 400_000  # with each document padded to the longest, as a model may pad them
_WARNINGS_NAMED = 10
_TEXTS_JUDGED = 50
_LONGEST_SENTENCE, _LONGEST_WITH_NO_MARK = 200, 50  # words
_WIDEST_WRAPPING = 130  # characters

_BLANK = "there is no text, so the summary is empty."
_NO_ENDS = "no sentence ends were found in a long run of words, which counts as one sentence."
_FOREIGN = (
    "most letters are not English ones, and the model was trained on English or told to read it. "
    "Name no model and no language, or train a model on such texts."
)
_UNSPACED = (
    "the text is in an alphabet without spaces between words, such as Thai. "
    "latsum cannot find its words or its sentences, so the summary means little."
)
_OVER_BUDGET = "no sentence fits in so few words, so the summary is one longer sentence."

Span = tuple[int, int]


@dataclass(frozen=True)
class InputText:
    place: str  # for messages
    text: str
    is_list: bool = False  # it came as a list of sentences, which are now its lines
    language: str = "en"


_Input = TypeVar("_Input", bound=InputText)


def language_of(sources: Iterable[InputText]) -> str:
    """One language for a whole file, from texts all through it, with only those in memory."""
    sample: list[str] = []
    step = 1
    for number, source in enumerate(source for source in sources if has_word(source.text)):
        if number % step == 0:
            sample.append(sample_of([source.text]))
            if len(sample) == 2 * _TEXTS_JUDGED:
                sample, step = sample[::2], 2 * step
    return detect_language(sample)


def in_language(sources: Iterable[_Input], language: str, *, is_given: bool) -> Iterator[_Input]:
    """A language that was found gives way for a text that English would lose the letters of."""
    for source in sources:
        is_stray = not is_given and language == "en" and is_foreign([source.text])
        yield replace(source, language=detect_language([source.text]) if is_stray else language)


def summarize(
    sources: Iterable[_Input], model: NamedModel, length: Length, sentence_per_line: bool | None
) -> Iterator[tuple[_Input, Summary]]:
    """Each source, with the language that the model read it in, and its summary, in order.

    `sentence_per_line` overrides the model's habit.
    """

    def by_line(source: InputText) -> bool | None:
        if sentence_per_line is not None:
            return sentence_per_line
        # Whatever the model is used to, a text on one line is a paragraph.
        return (model.sentence_per_line and "\n" in source.text.strip()) or None

    warned: Counter[str] = Counter()
    for batch in _batches(sources):
        chooser = model.chooser(batch[0].language)
        splits = [_split(source, chooser.language, by_line(source)) for source in batch]
        documents = [split.document for split in splits if split.spans]
        choices = iter(chooser.choose(documents, length) if documents else [])
        for source, (spans, document) in zip(batch, splits, strict=True):
            if spans:
                choice = next(choices)
                warnings = _warnings(source.text, document, choice, chooser, length)
                summary = _summary(source.text, spans, choice, warnings)
            else:
                summary = Summary.of([], {}, [_BLANK])
            warned.update(summary.warnings)
            for warning in summary.warnings:
                if warned[warning] <= _WARNINGS_NAMED:
                    logger.warning("%s: %s", printable(source.place), warning)
            yield replace(source, language=chooser.language), summary
    for warning, count in warned.items():
        if count > _WARNINGS_NAMED:
            logger.warning("In %s more documents, %s", f"{count - _WARNINGS_NAMED:,}", warning)


def _batches(sources: Iterable[_Input]) -> Iterator[list[_Input]]:
    batch: list[_Input] = []
    for source in sources:
        longest = max(len(member.text) for member in [*batch, source])
        is_too_large = longest * (len(batch) + 1) > BATCH_CHARACTERS
        if batch and (is_too_large or source.language != batch[0].language):
            yield batch
            batch = []
        batch.append(source)
        if len(batch) == BATCH_DOCUMENTS:
            yield batch
            batch = []
    if batch:
        yield batch


class _Split(NamedTuple):
    spans: list[Span]
    document: Document


def _split(source: InputText, model_language: str, by_line: bool | None) -> _Split:
    """Sentences end by the rules of the text's language, and have the model's kind of tokens."""
    check_document(source.text, source.place)
    if not has_word(source.text):
        return _Split([], Document.of([], []))
    prose = prose_of(source.text)
    # Judged on this text alone, so that its summary does not depend on its neighbours.
    tokenized = tokenize.is_tokenized([prose])
    spans = tokenize.find_sentences(prose, tokenized, source.language, by_line or source.is_list)
    if by_line is None:
        spans = list(_with_runs_cut_at_lines(prose, spans))
    originals = [prose[start:end] for start, end in spans]
    check_sentences(originals, source.place)
    sentences = tokenize.tokenize_spans(prose, spans, tokenized=tokenized, language=model_language)
    return _Split(spans, Document.of([sentence.tokens for sentence in sentences], originals))


def _with_runs_cut_at_lines(text: str, spans: Iterable[Span]) -> Iterator[Span]:
    """Chats and subtitles end a sentence with the line, and would else be one long sentence."""
    most_words = _most_words(text)
    for start, end in spans:
        run = text[start:end]
        is_long = end - start > most_words and "\n" in run and count_words(run) > most_words
        if is_long and not (most_words == _LONGEST_SENTENCE and _is_hard_wrapped(run)):
            lines = tokenize.split_sentences(run, sentence_per_line=True)
            yield from ((start + first, start + last) for first, last in lines)
        else:
            yield start, end


def _most_words(text: str) -> int:
    """The most that a real sentence of this text is likely to have."""
    has_mark = any(mark in text for mark in ".!?।؟։。")
    return _LONGEST_SENTENCE if has_mark else _LONGEST_WITH_NO_MARK


def _is_hard_wrapped(run: str) -> bool:
    widths = list(map(len, run.split("\n")))
    return max(widths) <= min(_WIDEST_WRAPPING, 1.25 * median(widths))


def _summary(text: str, spans: list[Span], choice: Choice, warnings: Iterable[str]) -> Summary:
    sentences = (
        Sentence(text[slice(*spans[pick])], *spans[pick], float(choice.scores[pick]))
        for pick in choice.picks
    )
    return Summary.of(sentences, choice.expected_words, warnings)


def _warnings(
    text: str, document: Document, choice: Choice, chooser: Chooser, length: Length
) -> Iterator[str]:
    if max(document.word_counts) > _most_words(text):
        yield _NO_ENDS
    if is_unspaced_alphabet(text):
        yield _UNSPACED
    elif chooser.language == "en" and is_mostly_discarded(text):
        yield _FOREIGN
    if length.words and sum(document.word_counts[pick] for pick in choice.picks) > length.words:
        yield _OVER_BUDGET
