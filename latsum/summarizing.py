"""From texts to summaries, a batch at a time. The command and the Python API both run this."""

import logging
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import compress
from typing import NamedTuple, TypeVar

from latsum.corpus.limits import check_document, check_sentences
from latsum.errors import LatsumError
from latsum.messages import printable
from latsum.models.extractive.choosers import NamedModel
from latsum.models.extractive.choosing import Choice, Chooser, Document, Length
from latsum.structure.document import StructuredDocument
from latsum.structure.plain import read_text
from latsum.summary import Sentence, Summary
from latsum.text.characters import has_word
from latsum.text.detection import language_of_one
from latsum.text.scripts import is_mostly_discarded, is_unspaced_alphabet
from latsum.text.structured import Split, most_words, split_document
from latsum.text.tokenize import is_tokenized

logger = logging.getLogger(__name__)

BATCH_DOCUMENTS = 32
BATCH_CHARACTERS = 400_000  # with each document padded to the longest, as a model may pad them
_WARNINGS_NAMED = 10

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


@dataclass(frozen=True)
class InputText:
    place: str  # for messages
    text: str
    is_list: bool = False  # it came as a list of sentences, which are now its lines
    language: str = "en"
    structure: StructuredDocument | None = None  # of `text`, if a file's reader has found it


_Input = TypeVar("_Input", bound=InputText)


def summarize(
    sources: Iterable[_Input],
    model: NamedModel,
    length: Length,
    sentence_per_line: bool | None,
    skip: Callable[[LatsumError], None] | None = None,
    *,
    all_sentences: bool = False,
) -> Iterator[tuple[_Input, Summary]]:
    """Each source, with the language that the model read it in, and its summary, in order.

    `sentence_per_line` overrides the model's habit. With `skip`, a document past a limit is
    reported to it and left out.
    """

    def by_line(source: InputText) -> bool | None:
        if sentence_per_line is not None:
            return sentence_per_line
        # Whatever the model is used to, a text on one line is a paragraph.
        return (model.sentence_per_line and "\n" in source.text.strip()) or None

    warned: Counter[str] = Counter()
    for batch in _batches(_in_their_languages(sources, model.language)):
        chooser = model.chooser(batch[0].language)
        readings = []
        for source in batch:
            try:
                reading = _read(source, chooser.language, by_line(source), model.abbreviations)
                readings.append((source, reading))
            except LatsumError as error:
                if not skip:
                    raise
                skip(error)
        documents = [each.document.with_enough_for(length) for _, each in readings if each]
        choices = iter(chooser.choose(documents, length) if documents else [])
        for source, reading in readings:
            if reading:
                choice = next(choices)
                warnings = _warnings(source.text, reading.document, choice, chooser, length)
                summary = _summary(reading, choice, warnings, all_sentences)
            else:
                summary = Summary.of([], {}, [_BLANK], source.text)
                summary.all_sentences = () if all_sentences else None
            warned.update(summary.warnings)
            for warning in summary.warnings:
                if warned[warning] <= _WARNINGS_NAMED:
                    logger.warning("%s: %s", printable(source.place), warning)
            yield replace(source, language=chooser.language), summary
    for warning, count in warned.items():
        if count > _WARNINGS_NAMED:
            logger.warning("In %s more documents, %s", f"{count - _WARNINGS_NAMED:,}", warning)


def _in_their_languages(sources: Iterable[_Input], given: str | None) -> Iterator[_Input]:
    language = "en"
    for source in sources:
        language = given or language_of_one(source.text, otherwise=language)
        yield replace(source, language=language)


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


class _Reading(NamedTuple):
    structure: StructuredDocument
    split: Split
    document: Document


def _read(
    source: InputText, model_language: str, by_line: bool | None, abbreviations: Sequence[str]
) -> _Reading | None:
    """Sentences end by the rules of the text's language, and have the model's kind of tokens."""
    check_document(source.text, source.place)
    if not has_word(source.text):
        return None
    structure = source.structure or read_text(source.text)
    split = split_document(
        structure,
        tokenized=is_tokenized([source.text]),
        language=source.language,
        sentence_per_line=source.is_list or by_line,
        token_language=model_language,
        abbreviations=abbreviations,
    )
    check_sentences(split.originals, source.place)
    document = Document.of(split.tokens, split.originals, split.kinds, split.blocks)
    return _Reading(structure, split, document)


def _summary(reading: _Reading, choice: Choice, warnings: Iterable[str], is_whole: bool) -> Summary:
    structure, split, _ = reading

    def sentence(pick: int) -> Sentence:
        start, end = split.spans[pick]
        place = structure.page_at(start), structure.section_at(start)
        return Sentence(structure.text[start:end], start, end, float(choice.scores[pick]), *place)

    sentences, lines = map(sentence, choice.picks), (split.originals[n] for n in choice.picks)
    summary = Summary.of(sentences, choice.expected_words, warnings, structure.text, lines)
    if is_whole:
        summary.all_sentences = tuple(map(sentence, range(len(split.spans))))
    return summary


def _warnings(
    text: str, document: Document, choice: Choice, chooser: Chooser, length: Length
) -> Iterator[str]:
    if max(compress(document.word_counts, document.eligible)) > most_words(text):
        yield _NO_ENDS
    if is_unspaced_alphabet(text):
        yield _UNSPACED
    elif chooser.language == "en" and is_mostly_discarded(text):
        yield _FOREIGN
    if length.words and sum(document.word_counts[pick] for pick in choice.picks) > length.words:
        yield _OVER_BUDGET
