import json
from pathlib import Path

from click.testing import CliRunner

from latsum.cli import main

COLUMNS = ("--document-column", "text", "--summary-column", "gist")


def reports(count, length=3):
    """Each summary is the first `length` of its document's nine sentences."""
    rows = []
    for n in range(count):
        sentences = [f"The pump{n}x{i} and seal{n}x{i} failed." for i in range(9)]
        rows.append({"text": " ".join(sentences), "gist": "\n".join(sentences[:length])})
    return rows


def save(rows, name="data.jsonl"):
    Path(name).parent.mkdir(exist_ok=True, parents=True)
    Path(name).write_text("".join(json.dumps(row) + "\n" for row in rows))
    return Path(name)


def init(*arguments):
    return CliRunner().invoke(main, ["init", *map(str, arguments)], catch_exceptions=False)
