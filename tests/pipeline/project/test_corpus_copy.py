"""The corpus under DVC: what is copied, how edits reach it, and handing the project over."""

import json
import os
import shutil
from pathlib import Path

import pandas as pd
import pytest

import latsum
from latsum.errors import LatsumError
from latsum.pipeline.base.files import content_hash
from latsum.pipeline.params import read_yaml
from latsum.pipeline.project import corpus_copy
from latsum.pipeline.project.corpus_copy import ORIGINAL_FILE, follow_original, take_copy
from tests.pipeline.project.corpora import COLUMNS, init, reports, save
from tests.pipeline.projects import Project

COPY = Path("corpus/data.jsonl")


@pytest.fixture
def original(project, tmp_path):
    """The project in the working folder has a copy of it."""
    file = save(reports(20), tmp_path / "data.jsonl")
    project.set(download={"source": "file", "path": str(COPY)})
    project.set(
        download={"document_column": "text", "summary_column": "gist", "validation_share": 0.3}
    )
    take_copy(file, Path())
    return file


def is_held_by_dvc():
    return read_yaml(Path("corpus.dvc"))["outs"][0]["md5"] == content_hash(Path("corpus"))


def test_an_edit_to_the_original_is_stale_until_it_is_copied(project, original):
    project.run("download")
    os.utime(original, (0, 0))
    assert len(latsum.load_table("download", "train"))
    save(reports(30), original)
    with pytest.raises(LatsumError, match=r"download is stale: .*data.jsonl has changed"):
        latsum.load_table("download")
    project.run("code", "download")
    assert COPY.read_bytes() == original.read_bytes()
    assert is_held_by_dvc()
    assert sum(len(latsum.load_table("download", s)) for s in ("train", "validation", "test")) == 30


def test_an_edit_to_the_copy_is_never_lost(original, caplog):
    edited = save(reports(5), COPY).read_bytes()
    follow_original()
    save(reports(30), original)
    with pytest.raises(LatsumError, match=r"Both .* have changed"):
        follow_original()
    original.rename(moved := original.with_name("moved.jsonl"))
    follow_original()
    assert "is gone" in caplog.text
    assert COPY.read_bytes() == edited

    moved.rename(original)
    shutil.rmtree("corpus")  # as the message says
    follow_original()
    assert COPY.read_bytes() == original.read_bytes()
    ORIGINAL_FILE.write_text("{")
    with pytest.raises(LatsumError, match="is damaged"):
        follow_original()


def test_a_large_copy_shares_its_bytes_with_the_cache_alone(original, monkeypatch):
    monkeypatch.setattr(corpus_copy, "LINKED_BYTES", 1000)
    before, mode = original.read_bytes(), save(reports(30), original).stat().st_mode
    follow_original()
    assert (original.stat().st_nlink, original.stat().st_mode) == (1, mode)
    cached = {file.read_bytes(): file for file in Path(".dvc/cache").rglob("*") if file.is_file()}
    assert before in cached
    assert cached[original.read_bytes()].samefile(COPY)


@pytest.mark.parametrize(
    "read",
    [
        ["train/a.jsonl", "dev.jsonl", "test.csv"],
        ["train.source", "train.target"],
        ["all_test.txt", "cnn/a.story", "more.tgz"],
    ],
    ids=["tables", "parallel", "stories"],
)
def test_only_the_files_that_are_read_are_copied(project, tmp_path, read):
    for name in [*read, "salaries.xlsx", "notes.txt", ".env"]:
        save(reports(1), tmp_path / "all" / name)
    take_copy(tmp_path / "all", Path())
    copied = (file for file in Path("corpus").rglob("*") if file.is_file())
    assert {file.relative_to("corpus").as_posix() for file in copied} == set(read)


@pytest.mark.slow
def test_a_colleague_gets_the_whole_project(tmp_path, monkeypatch):
    home = tmp_path / "private-home"
    data = save(reports(40), home / "data.jsonl")
    assert "`dvc push` will carry it" in init(home / "mine", "--data", data, *COLUMNS).stderr
    mine = Project(home / "mine")
    mine.set(expect={"epochs": 1}, runs={"textrank": []})
    mine.repro()
    save(reports(45, length=2), data)
    assert "download" in mine.repro()
    best = json.loads((mine.folder / "results/best.json").read_text())
    assert best["fitted_lengths"]["lead"] == [2]

    assert mine.dvc("remote", "add", "--default", "store", tmp_path / "store").returncode == 0
    mine.commit()
    assert mine.dvc("push").returncode == 0
    assert mine.call("git", "grep", "private-home").returncode == 1
    pushed = (file for file in (tmp_path / "store").rglob("*") if file.is_file())
    assert not any(b"private-home" in file.read_bytes() for file in pushed)
    outputs, rows = mine.outputs(), data.read_bytes()
    mine.call("git", "clone", ".", tmp_path / "clone")
    shutil.rmtree(home)

    clone = Project(tmp_path / "clone")
    monkeypatch.chdir(clone.folder)
    assert clone.dvc("pull").returncode == 0
    assert (clone.outputs(), COPY.read_bytes()) == (outputs, rows)
    assert clone.repro() == []
    assert clone.call("git", "status", "--porcelain").stdout == ""
    Path("new.txt").write_text(reports(1)[0]["text"])
    summary = clone.latsum("summarize", "new.txt", "--model", "data/models/expect/seed-1").stdout
    assert summary.startswith("The pump0x")
    assert latsum.load_sentences().id.nunique() == len(pd.read_parquet("data/oracle/test.parquet"))
    clone.set(lead={"sentences": 4})
    assert clone.repro() == ["predict_lead@1", "score_lead@1", "report"]
