"""Look at a user's corpus, say what was found, and plan the params of its project."""

import logging
from dataclasses import asdict, dataclass
from pathlib import Path
from statistics import median
from typing import Any

from latsum.corpus.folders import Columns
from latsum.corpus.formats.parallel import pair_of
from latsum.corpus.layouts import Layout, find_layout
from latsum.corpus.records import SPLITS, Split
from latsum.errors import LatsumError
from latsum.languages import check_language
from latsum.pipeline.project.data_hints import data_hints
from latsum.pipeline.project.data_options import DataOptions, choose_columns, choose_draw
from latsum.pipeline.project.fitting import fitted_params
from latsum.pipeline.project.inspection import Findings, inspect_corpus
from latsum.pipeline.project.lead_length import LeadLength, best_lead_length
from latsum.pipeline.project.params_file import Overlay
from latsum.pipeline.stages.corpus.tokenize import TokenizeParams
from latsum.text.scripts import check_scripts

logger = logging.getLogger(__name__)

LINKS_FOLDER = Path("corpus")


@dataclass(frozen=True)
class DataPlan:
    fitted: Overlay  # a preset wins over these
    reading: Overlay  # where the corpus lies and how it is read, which no preset may change
    links: dict[Path, Path]  # from a path in the project to a file outside it


def plan_for_data(options: DataOptions, project: Path) -> DataPlan:
    language = check_language(options.language)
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
    ids, texts = [r.id for r in findings.sample], [[r.document] for r in findings.sample]
    check_scripts(ids, texts, language, setting="--language")

    by_line = options.sentence_per_line or 2 * findings.sentence_lists > findings.kept.total()
    text = TokenizeParams(input="auto", language=language, sentence_per_line=by_line)
    lead = best_lead_length(findings.sample, language=language, sentence_per_line=by_line)
    logger.info("%s", _describe(findings, source.given, columns, lead, by_line))
    for hint in data_hints(findings, text):
        logger.warning("%s", hint)

    path, links = _tracked_path(layout)
    download = {"source": "file", "path": str(path), "encoding": options.encoding, **asdict(draw)}
    if layout.kind == "tables":
        download |= _column_params(columns)
    reading = {"download": download, "tokenize": text.model_dump()}
    return DataPlan(fitted_params(findings, lead, language), reading, links)


def _tracked_path(layout: Layout) -> tuple[Path, dict[Path, Path]]:
    """DVC watches one path, so a lone pair of files gets a folder of links."""
    if layout.path.is_dir():
        return layout.path.resolve(), {}
    # A link keeps its own name, whose suffix gives the format.
    path = layout.path.parent.resolve() / layout.path.name
    if layout.kind != "parallel":
        return path, {}
    return LINKS_FOLDER, {LINKS_FOLDER / f"all{file.suffix}": file for file in pair_of(path)}


def _column_params(columns: Columns) -> dict[str, Any]:
    summaries = list(columns.summaries)
    return {
        "document_column": columns.document,
        "summary_column": summaries if len(summaries) > 1 else summaries[0],
        "id_column": columns.id,
        "split_column": columns.split,
    }


def _describe(
    findings: Findings, given: frozenset[Split], columns: Columns, lead: LeadLength, by_line: bool
) -> str:
    kept, skipped = findings.kept, findings.skipped
    reasons = "".join(f", {count:,} skipped ({reason})" for reason, count in skipped.items())
    splits = ", ".join(
        f"{kept[split]:,} {split}{'' if split in given or split == 'train' else ' (drawn)'}"
        for split in SPLITS
    )
    words = median(findings.document_words)
    lines = {
        "Rows": f"{kept.total() + skipped.total():,} read, {kept.total():,} kept{reasons}",
        "Splits": splits + (f", from the column {columns.split!r}" if columns.split else ""),
        "Ids": f"the column {columns.id!r}" if columns.id else "made from the files' names",
        "Documents": f"median {words:,.0f} words, about {words / lead.sentence_words:,.0f} "
        f"sentences; longest {max(findings.document_words):,} words"
        + ("; each line or list item is a sentence" if by_line else ""),
        "Summaries": f"median {median(findings.summary_words):,.0f} words"
        + (f"; up to {most} for a document" if (most := findings.most_references) > 1 else ""),
        "Length": f"{lead.sentences} sentence{'s' * (lead.sentences > 1)}, the best lead on "
        f"{len(findings.sample)} training documents (ROUGE-1 about {lead.rouge1:.0f})",
    }
    return "\n".join(f"{name + ':':<11}{text}" for name, text in lines.items())
