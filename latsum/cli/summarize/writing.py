"""What `latsum summarize` writes: text, JSON Lines or a table."""

import json
import re
from collections.abc import Iterable
from pathlib import Path

import click

from latsum.cli.output.destinations import destination
from latsum.cli.summarize.explain import explain
from latsum.cli.summarize.reading import Item
from latsum.cli.summarize.tables import TABLE_FORMATS, write_table
from latsum.messages import printable
from latsum.summary import Summary

Results = Iterable[tuple[Item, Summary]]

_FORMAT_OF_SUFFIX = {"": "text", "txt": "text", "md": "text", "jsonl": "jsonl", "ndjson": "jsonl"}
# JSON allows these as they are, but terminals obey some, and some readers end a line at others.
_UNSAFE_IN_JSON = re.compile("[\x7f-\x9f\u2028\u2029]")


def choose_format(output: Path | None, asked: str | None, explained: bool) -> str:
    """text, explain, jsonl, or one of TABLE_FORMATS."""
    suffix = output.suffix.lower().removeprefix(".") if output else ""
    if suffix in TABLE_FORMATS and asked:
        raise click.UsageError(f"{output} is named as a table, so drop --format {asked}.")
    chosen = suffix if suffix in TABLE_FORMATS else asked or _FORMAT_OF_SUFFIX.get(suffix)
    if not chosen:
        known = ", ".join(f".{name}" for name in ("txt", "jsonl", *TABLE_FORMATS))
        raise click.UsageError(f"End the name {output} in one of {known}, or give --format.")
    if explained and chosen != "text":
        raise click.UsageError(f"--explain writes text, and cannot write {chosen}.")
    return "explain" if explained else chosen


def write(
    results: Results, output: Path | None, output_format: str, *, language: str, show_ids: bool
) -> None:
    with destination(output) as file:
        if output and output_format in TABLE_FORMATS:
            write_table(results, file, output_format, scratch=output.parent)
            return
        for number, (item, summary) in enumerate(results):
            if output_format == "jsonl":
                text = _json_line(item.id, summary)
            elif output_format == "explain":
                text = explain(item.text, summary, language, styled=file.isatty())
            else:
                text = printable(summary)
            if show_ids and output_format != "jsonl":
                heading = f"==> {printable(' '.join(item.id.split()))} <=="
                text = "\n".join(["", heading, text] if number else [heading, text])
            # A file's name need not be UTF-8.
            file.write(f"{text}\n".encode(errors="backslashreplace"))
            file.flush()


def _json_line(id_: str, summary: Summary) -> str:
    sentences = [sentence._asdict() for sentence in summary.sentences]
    line = json.dumps({"id": id_, "summary": summary, "sentences": sentences}, ensure_ascii=False)
    return _UNSAFE_IN_JSON.sub(lambda match: f"\\u{ord(match[0]):04x}", line)
