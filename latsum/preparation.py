"""Summaries and references from anywhere, made into what a ROUGE engine expects.

An engine reads text literally: a line is a sentence, and in English only ASCII counts.
"""

from collections.abc import Callable, Sequence
from dataclasses import replace
from itertools import chain, compress, islice

from latsum.corpus.break_marks import marks_as_breaks
from latsum.corpus.records import is_blank
from latsum.errors import LatsumError
from latsum.languages import BY_CHARACTER, check_language
from latsum.messages import warn_about_rows
from latsum.rouge.limits import check_lengths
from latsum.rouge.scores import Prepared
from latsum.rouge.terms import spelt_in_ascii
from latsum.rouge.variants import PLAIN, Variant
from latsum.text.characters import normalise_letters
from latsum.text.detection import detect_language, is_foreign
from latsum.text.scripts import is_mostly_discarded, is_unspaced_alphabet
from latsum.text.summary_breaks import split_every_line, split_one_liners
from latsum.text.tokenize import is_tokenized, tokenize_reference

_ENOUGH_TO_TELL = 2000  # characters of references, with which no system sways the language


def prepare(
    ids: Sequence[str],
    systems: Sequence[Sequence[str]],
    references: Sequence[Sequence[str]],
    *,
    language: str | None = None,
    literal: bool = False,
    split_lines: bool = False,
    variant: Variant = PLAIN,
) -> list[Prepared]:
    """Each system has a summary for each id. All get one language, and the same rows."""
    if language is not None:
        language = check_language(language)
    elif literal:
        language = "en"
    for summaries in systems:
        for id_, summary, group in zip(ids, summaries, references, strict=True):
            check_lengths(summary, group, f"Row {id_!r}")

    kept = [True] * len(ids)
    columns = [list(chain.from_iterable(references)), *map(list, systems)]
    sizes = [len(group) for group in references]
    steps = ["text:literal"] if literal else []

    def apply(step: str, change: Callable[[list[str]], list[str]]) -> None:
        changed = list(map(change, columns))
        if changed != columns:
            columns[:] = changed
            steps.append(step)

    if not literal:
        apply("marks:breaks", lambda texts: list(map(marks_as_breaks, texts)))
        apply("letters:normalised", lambda texts: list(map(normalise_letters, texts)))
        # References are pooled, so a blank one beside a real one would lower precision.
        real = [[text for text in group if not is_blank(text)] for group in _cut(columns[0], sizes)]
        kept, sizes = list(map(bool, real)), [len(group) for group in real if group]
        columns[:] = [
            list(chain.from_iterable(real)),
            *(list(compress(summaries, kept)) for summaries in columns[1:]),
        ]
        if not all(kept):
            steps.append(f"blank-references:{kept.count(False)} left out")
            message = "the reference is blank. Such rows have no score, and are in no average."
            warn_about_rows(ids, [not each for each in kept], message)

    found = language or _language_of(columns)
    if language != "en" and not literal:
        _refuse_unspaced_alphabets(columns[0])
    if found != (language or "en"):
        steps.append("language-from:text")
    if split_lines:
        apply("sentences:split", lambda texts: [split_every_line(text, found) for text in texts])
    elif not literal:
        apply("sentences:split", lambda texts: split_one_liners(texts, found))
    if variant.is_limited and not literal:  # the script counts the spaces around a sentence
        apply("lines:stripped", lambda texts: list(map(_stripped, texts)))
        if variant.limit_words and found in BY_CHARACTER:
            raise LatsumError(
                "A limit in words counts what lies between spaces, and the references are in a "
                "script without spaces. Give a limit in bytes."
            )

    prepared, kept_ids = [], list(compress(ids, kept))
    for summaries in columns[1:]:
        rows = Prepared(kept_ids, summaries, _cut(columns[0], sizes), found, kept, steps)
        prepared.append(_respelt(rows) if language is None and found == "en" else rows)
    return prepared


def prepare_for_project(
    ids: list[str],
    summaries: Sequence[str],
    references: Sequence[Sequence[str]],
    language: str,
    abbreviations: Sequence[str] = (),
) -> tuple[list[str], Prepared]:
    """Outside summaries, tokenized as a project's references are, and then as they are scored."""
    for id_, summary, group in zip(ids, summaries, references, strict=True):
        check_lengths(summary, group, f"Row {id_!r}")
    unmarked = list(map(marks_as_breaks, summaries))
    plain = list(map(normalise_letters, unmarked))
    tokenized = is_tokenized(plain)
    split = split_one_liners(plain, language, abbreviations)
    tokens = [
        "\n".join(
            tokenize_reference(
                text, tokenized=tokenized, language=language, abbreviations=abbreviations
            )
        )
        for text in split
    ]
    done = {
        "marks:breaks": unmarked != list(summaries),
        "letters:normalised": plain != unmarked,
        "sentences:split": split != plain,
    }
    rows = prepare_tokenized(ids, tokens, references, language)
    steps = dict.fromkeys([*compress(done, done.values()), *rows.steps])
    return tokens, replace(rows, steps=list(steps))


def prepare_tokenized(
    ids: list[str], summaries: Sequence[str], references: Sequence[Sequence[str]], language: str
) -> Prepared:
    """Every row of a project's table has its letters read in the same way."""
    plain = list(map(normalise_letters, summaries))
    groups = [list(map(normalise_letters, group)) for group in references]
    is_changed = plain != list(summaries) or groups != list(map(list, references))
    steps = ["letters:normalised"] * is_changed
    rows = Prepared(ids, plain, groups, language, [True] * len(ids), steps)
    return _respelt(rows) if language == "en" else rows


def _respelt(rows: Prepared) -> Prepared:
    """Foreign rows are changed in place, so that English ROUGE reads all their letters."""
    foreign = {}
    for row, (summary, group) in enumerate(zip(rows.summaries, rows.references, strict=True)):
        if is_foreign(texts := [summary, *group]):
            rows.summaries[row], *rows.references[row] = map(spelt_in_ascii, texts)
            foreign[row] = texts
    step = [f"rows-with-all-letters:{len(foreign)}"] if foreign else []
    return replace(rows, steps=rows.steps + step, foreign=foreign)


def _stripped(text: str) -> str:
    return "\n".join(line.strip() for line in text.split("\n"))


def warn_about_losses(rows: Prepared, *, remedy: str) -> None:
    """`remedy` says how to leave the official ROUGE, for a user who asked for it."""
    blank = list(map(is_blank, rows.summaries))
    warn_about_rows(rows.ids, blank, "the summary is blank. It scores 0 and stays in the average.")
    if rows.language == "en":
        pairs = zip(rows.summaries, rows.references, strict=True)
        warn_about_rows(
            rows.ids,
            [any(map(is_mostly_discarded, [summary, *group])) for summary, group in pairs],
            f"most letters are discarded, because the official ROUGE reads only ASCII. {remedy}",
        )


def _language_of(columns: Sequence[list[str]]) -> str:
    references = columns[0]
    is_enough = sum(map(len, references)) >= _ENOUGH_TO_TELL
    return detect_language(references if is_enough else list(chain.from_iterable(columns)))


def _refuse_unspaced_alphabets(references: Sequence[str]) -> None:
    if 2 * sum(map(is_unspaced_alphabet, references)) > len(references):
        raise LatsumError(
            "The references are in an alphabet without spaces between words, such as Thai, and "
            "latsum cannot find their words. Any two such texts share most of their letters."
        )


def _cut(texts: Sequence[str], sizes: Sequence[int]) -> list[list[str]]:
    remaining = iter(texts)
    return [list(islice(remaining, size)) for size in sizes]
