"""Training on documents that a table names."""

import os
from pathlib import Path

import pandas as pd
import pytest

import latsum
from latsum.errors import LatsumError
from latsum.pipeline.base.files import files_in
from latsum.pipeline.project.corpus_copy import follow_original, take_copy
from latsum.pipeline.project.data_options import DataOptions
from latsum.pipeline.project.data_plan import plan_for_data
from tests.corpus.documents.made_up import (
    PICTURE,
    column,
    paragraph,
    put,
    save_docx,
    save_pdf,
    wrapped,
)
from tests.pipeline.project.corpora import init, save


def write(path, number):
    """A bold heading that would pass for a sentence in plain text, then six sentences."""
    sentences = [f"The pump{number}x{i} and the seal{number}x{i} failed." for i in range(6)]
    path.parent.mkdir(parents=True, exist_ok=True)
    if path.suffix.lower() == ".pdf":
        save_pdf(path, [[put("It failed.", 72, 70, 16), *column(wrapped(sentences))]])
    elif path.suffix == ".docx":
        heading = paragraph("It failed.", settings='<w:outlineLvl w:val="0"/>')
        save_docx(path, heading + paragraph(" ".join(sentences)))
    else:
        heading = "<h1>It failed.</h1>" if path.suffix == ".html" else "# It failed.\n\n"
        path.write_text(heading + " ".join(sentences))
    return sentences[0]


@pytest.fixture
def table(tmp_path):
    """It is named as a split is, and names files in the ways that people do."""
    folder = tmp_path / "mine"
    names = [f"files/{n}.{suffix}" for n in range(4) for suffix in ("pdf", "docx", "html", "md")]
    names += ["../outside/a.pdf", str(tmp_path / "far/a.pdf"), "files\\Windows.PDF"]
    rows = [
        {"file": name, "gist": write(folder / name.replace("\\", "/"), n)}
        for n, name in enumerate(names)
    ]
    save_pdf(folder / "scan.pdf", [[PICTURE]])
    write(folder / "files/private.pdf", 99)
    rows += [{"file": "scan.pdf", "gist": "Unread."}, {"file": "", "gist": "No file."}]
    return save(rows, folder / "test.jsonl")


def whole(stage):
    return pd.read_parquet(f"data/{stage}")


def options(table):
    return DataOptions(table, file_column="file", summary_columns=["gist"])


@pytest.fixture
def copied(project, table):
    project.set(download=plan_for_data(options(table), Path()).reading["download"])
    take_copy(table, Path())
    return project


def test_training_sees_each_file_as_summarize_does(copied, table):
    copied.run("download", "tokenize")
    rows = whole("tokenize").set_index("id")
    assert len(rows) == 19
    summarizer = latsum.Summarizer.load("lead3")
    for name, row in rows.iterrows():
        assert list(row.kinds) == ["heading", *["paragraph"] * 6]
        summary = summarizer(table.parent / name.replace("\\", "/"), sentences=6)
        assert [each.start for each in summary.sentences] == list(row.starts[1:])
        assert [each.text for each in summary.sentences] == list(row.originals[1:])
    skipped = whole("skipped.parquet")
    assert list(skipped.reason) == ["unreadable file", "blank document"]
    assert "private.pdf" not in {file.name for file in files_in(Path("corpus"))}


def test_an_edit_to_one_file_is_stale_until_it_is_copied(copied, table):
    copied.run("download")
    write(table.parent / "files/private.pdf", 98)
    os.utime(table.parent / "files/0.pdf", (0, 0))
    latsum.load_table("download")
    edited = write(table.parent / "../outside/a.pdf", 77)
    with pytest.raises(LatsumError, match=r"download is stale.*or a file that it names"):
        latsum.load_table("download")
    copied.run("code", "download")
    assert whole("download").document.str.contains(edited).sum() == 1

    (table.parent / "files/0.pdf").unlink()
    with pytest.raises(LatsumError, match=r"line 1: there is no file 'files/0.pdf'"):
        follow_original()
    assert Path("corpus/files/0.pdf").exists()


def test_a_file_that_dvc_would_not_watch_is_refused(project, table):
    download = {"source": "file", "file_column": "file", "summary_column": "gist"}
    project.set(download=download | {"path": str(table)})
    with pytest.raises(AssertionError, match="would miss a change to the files"):
        project.run("download")
    project.set(download={"path": str(table.parent)})
    with pytest.raises(AssertionError, match=r"outside/a.pdf lies outside"):
        project.run("download")


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--file-column", "gist"], "does not name a PDF"),
        (["--document-column", "file"], "give --file-column in place of"),
        (["--document-column", "file", "--file-column", "file"], "not both"),
    ],
)
def test_the_wrong_column(table, tmp_path, arguments, message):
    result = init(tmp_path / "new", "--data", table, "--summary-column", "gist", *arguments)
    assert result.exit_code == 1
    assert message in result.output
    assert not (tmp_path / "new").exists()
