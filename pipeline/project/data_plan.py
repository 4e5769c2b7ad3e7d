"""Look at a user's corpus, say what was found, and plan the params of its project."""

import logging
from dataclasses import asdict, dataclass
from pathlib import Path
from statistics import median
from typing import Any

from latsum.corpus.documents.files import DOCUMENT_SUFFIXES, TEXT_SUFFIXES
from latsum.corpus.folders import Columns
from latsum.corpus.layouts import find_layout
from latsum.corpus.records import SPLITS, Split
from latsum.errors import LatsumError
from latsum.languages import BY_CHARACTER, LANGUAGES, check_language
from latsum.pipeline.project.corpus_copy import path_of_copy
from latsum.pipeline.project.data_options import DataOptions, choose_columns, choose_draw
from latsum.pipeline.project.fitting import Lengths, fitted_params, measure_lengths
from latsum.pipeline.project.inspection import Findings, has_a_sentence_a_line, inspect_corpus
from latsum.pipeline.project.params_file import Overlay
from latsum.pipeline.stages.corpus.tokenize import TokenizeParams
from latsum.text.abbreviations import check_abbreviations
from latsum.text.detection import detect_language
from latsum.text.scripts import check_scripts

logger = logging.getLogger(__name__)

FEW_DOCUMENTS = 100


@dataclass(frozen=True)
class DataPlan:
    fitted: Overlay  # a preset wins over these
    reading: Overlay  # where the corpus lies and how it is read, which no preset may change
    original: Path


def plan_for_data(options: DataOptions, project: Path) -> DataPlan:
    if options.language is not None:
        check_language(options.language)
    check_abbreviations(options.abbreviations)
    layout = find_layout(options.path)
    if project.resolve().is_relative_to(options.path.resolve()):
        raise LatsumError(
            f"{project} lies inside {options.path}, so each run would change its own data. "
            "Make the project elsewhere, or give --data one file."
        )
    columns = choose_columns(layout, options)
    source = layout.source(columns, options.encoding)
    draw = choose_draw(source)
    findings = inspect_corpus(source, draw)
    text = _text_params(findings, options)
    _refuse_swapped_columns(findings, columns)

    lengths = measure_lengths(findings.sample, text)
    logger.info("%s", _describe(findings, source.given, columns, lengths, text))
    if findings.kept.total() < FEW_DOCUMENTS:
        logger.warning(
            "Under %d documents are too few to learn much, or to rank systems.", FEW_DOCUMENTS
        )

    path = path_of_copy(layout, columns.names_files).as_posix()
    download = {"source": "file", "path": path, "encoding": options.encoding, **asdict(draw)}
    if layout.kind == "tables":
        download |= _column_params(columns)
    reading = {"download": download, "tokenize": text.model_dump()}
    return DataPlan(fitted_params(findings, lengths), reading, options.path)


def _text_params(findings: Findings, options: DataOptions) -> TokenizeParams:
    documents = [record.document for record in findings.sample]
    language = options.language or detect_language(documents)
    ids = [record.id for record in findings.sample]
    check_scripts(ids, [[document] for document in documents], language, setting="--language")
    if (by_line := options.sentence_per_line) is None:
        by_line = has_a_sentence_a_line(findings, language, options.abbreviations)
    return TokenizeParams(
        language=language,
        sentence_per_line=by_line,
        abbreviations=list(options.abbreviations),
        check_language=options.language != "en",
    )


def _refuse_swapped_columns(findings: Findings, columns: Columns) -> None:
    documents, summaries = median(findings.document_words), median(findings.summary_words)
    names = [record.document.strip().lower() for record in findings.sample]
    if all(
        len(name) < 300 and name.endswith((*DOCUMENT_SUFFIXES, *TEXT_SUFFIXES)) for name in names
    ):
        raise LatsumError(
            f"The column {columns.document!r} holds the names of files. To read those, give "
            "--file-column in place of --document-column."
        )
    if summaries > documents:
        pair = "--document-column and --summary-column" if columns.document else "the two"
        raise LatsumError(
            f"The summaries are longer than the documents, at a median of {summaries:,.0f} words "
            f"against {documents:,.0f}, so no choice of sentences could match them. "
            f"Are {pair} swapped?"
        )


def _column_params(columns: Columns) -> dict[str, Any]:
    summaries = list(columns.summaries)
    return {
        "file_column" if columns.names_files else "document_column": columns.document,
        "summary_column": summaries if len(summaries) > 1 else summaries[0],
        "id_column": columns.id,
        "split_column": columns.split,
    }


def _describe(
    findings: Findings,
    given: frozenset[Split],
    columns: Columns,
    lengths: Lengths,
    text: TokenizeParams,
) -> str:
    kept, skipped = findings.kept, findings.skipped
    reasons = "".join(f", {count:,} skipped ({reason})" for reason, count in skipped.items())
    splits = ", ".join(
        f"{kept[split]:,} {split}{'' if split in given or split == 'train' else ' (drawn)'}"
        for split in SPLITS
    )
    words = median(findings.document_words)
    unit = "characters" if text.language in BY_CHARACTER else "words"
    lines = {
        "Rows": f"{kept.total() + skipped.total():,} read, {kept.total():,} kept{reasons}",
        "Splits": splits + (f", from the column {columns.split!r}" if columns.split else ""),
        "Ids": f"the column {columns.id!r}" if columns.id else "made from the files' names",
        "Language": f"{LANGUAGES.get(text.language, 'other').capitalize()} ({text.language})",
        "Documents": f"median {words:,.0f} {unit}, about {words / lengths.sentence_words:,.0f} "
        f"sentences; longest {max(findings.document_words):,} {unit}"
        + ("; each line or list item is a sentence" if text.sentence_per_line else ""),
        "Summaries": f"median {median(findings.summary_words):,.0f} {unit}"
        + (f"; up to {most} for a document" if (most := findings.most_references) > 1 else ""),
    }
    return "\n".join(f"{name + ':':<11}{line}" for name, line in lines.items())
