"""`latsum summarize` and `latsum text` on PDF, Word and HTML files, and on structured text."""

import csv
import json
import textwrap
from pathlib import Path

import pytest
from click.testing import CliRunner

from latsum import Summarizer
from latsum.cli import main
from latsum.corpus import limits
from tests.corpus.documents.made_up import (
    SENTENCES,
    column,
    paragraph,
    put,
    save_docx,
    save_pdf,
    wrapped,
)

pytestmark = pytest.mark.usefixtures("in_an_awkward_folder")

TITLE = "2. The repair"
LINES = wrapped(SENTENCES)
BODY = " ".join(SENTENCES)
SAVERS = {
    "a.pdf": lambda name: save_pdf(
        name, [[put(TITLE, 72, 70, 14, "bold"), *column(LINES[:4])], column(LINES[4:])]
    ),
    "a.docx": lambda name: save_docx(name, paragraph(TITLE, "Heading1") + paragraph(BODY)),
    "a.html": lambda name: Path(name).write_text(f"<h2>{TITLE}</h2><p>{BODY}</p>"),
    "a.md": lambda name: Path(name).write_text(f"## {TITLE}\n{BODY}\n"),
    "a.txt": lambda name: Path(name).write_text("\n".join([TITLE, *LINES]), newline="\r\n"),
}
# The fifth sentence starts on the PDF's first page, and ends on its second.
PAGES = [1] * 5 + [2] * 7


def records(result):
    return list(map(json.loads, result.stdout.splitlines()))


def latsum_text(*arguments):
    result = CliRunner().invoke(main, ["text", *arguments], catch_exceptions=False)
    assert result.exit_code == 0, result.output
    return result


@pytest.mark.parametrize("name", SAVERS)
def test_offsets_index_the_printed_text_and_sentences_know_their_place(summarize, name):
    SAVERS[name](name)
    (record,) = records(summarize(name, "--ratio=1", "--format=jsonl"))
    text, sentences = latsum_text(name).stdout, record["sentences"]
    assert record["summary"].split("\n") == SENTENCES
    assert all(text[each["start"] : each["end"]] == each["text"] for each in sentences)
    assert {each["section"] for each in sentences} == {TITLE}
    assert [each.get("page") for each in sentences] == (PAGES if name == "a.pdf" else [None] * 12)
    blocks = records(latsum_text(name, "--blocks"))
    assert [block["kind"] for block in blocks] == ["heading", "paragraph"]

    summarizer = Summarizer.load("lead3")
    summary = summarizer(Path(name), ratio=1)
    assert (summary.document, summary.sentences[0].section) == (text, TITLE)
    assert summarizer.batch([Path(name), name], ratio=1) == [record["summary"], name]


def test_every_output_can_give_the_places(summarize):
    SAVERS["a.pdf"]("a.pdf")
    lines = summarize("a.pdf", "--sentences=6", "--locate").stdout.splitlines()
    assert lines == [f"{SENTENCES[n]} [page {PAGES[n]}, {TITLE}]" for n in range(6)]
    assert f"places: page 1, {TITLE}; " in summarize("a.pdf", "--explain").stdout
    summarize("a.pdf", "--sentences=6", "--output=out.csv")
    with Path("out.csv").open(newline="") as file:
        (row,) = csv.DictReader(file)
    assert list(row) == ["id", "summary_pages", "summary_sections", "summary"]
    assert row["summary_pages"].split() == list("111112")


def test_a_table_s_rows_get_their_sections_only_when_asked(summarize):
    Path("in.jsonl").write_text(json.dumps({"text": "# Rain\nIt rained.", "summary_sections": "x"}))
    summarize("in.jsonl", "--output=out.csv")
    assert Path("out.csv").read_text().endswith('",x,It rained.\n')
    summarize("in.jsonl", "--output=out.csv", "--locate")
    assert Path("out.csv").read_text().startswith("text,input_summary_sections,summary_sections,")
    assert Path("out.csv").read_text().endswith('",x,Rain,It rained.\n')


@pytest.mark.parametrize("output", [[], ["--output=out.jsonl"]])
def test_a_bad_file_costs_no_other_its_summary(summarize, output, monkeypatch):
    monkeypatch.setattr(limits, "MAX_SENTENCES", 20)
    Path("in").mkdir()
    for name, save in SAVERS.items():
        save(f"in/{name}")
    bad = {"0.pdf": b"%PDF-1.4", "a.doc": b"", "a.text": b"\xff"}
    bad["b.txt"] = b"It rained. " * 21  # found only on splitting
    for name, content in bad.items():
        Path("in", name).write_bytes(content)
    Path("in/gone.md").symlink_to("nowhere")
    result = summarize("in", "--format=jsonl", *output, status=1)
    found = map(
        json.loads, (Path("out.jsonl").read_text() if output else result.stdout).splitlines()
    )
    assert {each["id"]: each["summary"].split("\n") for each in found} == {
        f"in/{name}": SENTENCES[:3] for name in SAVERS
    }
    assert all(f"in/{name}" in result.stderr for name in [*bad, "gone.md"])
    assert "5 of the inputs could not be read" in result.stderr


def test_when_no_file_can_be_read_the_old_output_stays(summarize):
    for name in ("a.pdf", "b.pdf", "out.jsonl"):
        Path(name).write_text("old")
    assert "No input" in summarize("a.pdf", "b.pdf", "--output=out.jsonl", status=1).stderr
    assert Path("out.jsonl").read_text() == "old"


def test_a_folder_s_tables_win_over_its_pdfs_unless_they_hold_no_documents(summarize):
    SAVERS["a.pdf"]("a.pdf")
    Path("rows.csv").write_text("file,summary\na.pdf,It failed.")
    assert [each["id"] for each in records(summarize(".", "--format=jsonl"))] == ["a.pdf"]
    Path("rows.csv").write_text("text\nA row.")
    assert [each["summary"] for each in records(summarize(".", "--format=jsonl"))] == ["A row."]


@pytest.mark.parametrize("feed", ["\f", ""])
def test_a_sentence_is_whole_across_a_text_s_page_furniture(summarize, feed):
    lines = textwrap.wrap(BODY, 60)
    pages = [
        "Pump Report\n\n" + "\n".join(lines[at : at + 4]) + f"\n\n- {at // 4 + 1} -\n"
        for at in range(0, len(lines), 4)
    ]
    text = feed.join(pages)
    (record,) = records(summarize("--ratio=1", "--format=jsonl", stdin=text))
    assert record["summary"].split("\n") == SENTENCES
    assert all(text[each["start"] : each["end"]] == each["text"] for each in record["sentences"])


def test_text_prints_control_codes_as_they_are_into_a_pipe():
    Path("a.txt").write_text("It rained.\fIt dried.")
    assert latsum_text("a.txt").stdout == "It rained.\fIt dried."
