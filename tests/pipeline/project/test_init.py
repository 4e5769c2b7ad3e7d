import logging
from pathlib import Path

import pandas as pd
import pytest

from latsum.errors import LatsumError
from latsum.pipeline.params import load_params
from latsum.pipeline.project import corpus_copy
from latsum.pipeline.project import init as projects
from tests.pipeline.project.corpora import COLUMNS, init, reports, save
from tests.pipeline.projects import NO_SYSTEM, Project


@pytest.fixture(autouse=True)
def _in_a_new_folder(tmp_path, monkeypatch, caplog):
    monkeypatch.chdir(tmp_path)
    caplog.set_level(logging.INFO, logger="latsum")


@pytest.fixture
def without_git_and_dvc(monkeypatch):
    """Starting DVC takes most of the time that `init` does."""
    monkeypatch.setattr(projects, "_start_git_and_dvc", lambda folder: None)
    monkeypatch.setattr(corpus_copy, "_add_to_dvc", lambda root, is_large: None)


@pytest.mark.slow
def test_dvc_tracks_data_at_an_odd_relative_path(tmp_path):
    rows = [*reports(30, length=2), {"text": None, "gist": "Lost"}]
    data = save(rows, "it's [a] #1: é, ${x} 100% \\ ?/my *data.jsonl")
    result = init("my runs é", "--data", data, *COLUMNS)
    assert result.exit_code == 0, result.stderr
    assert "31 read, 30 kept, 1 skipped (blank document)" in result.stderr

    project = Project(tmp_path / "my runs é")
    assert not (project.folder / "data/sample").exists()
    assert project.repro("download") == ["download"]
    train = pd.read_parquet(project.folder / "data/download/train.parquet")
    assert f"{len(train)} train, " in result.stderr
    save(reports(31), data)
    assert project.repro("download") == ["download"]
    assert project.dvc("status", "--quiet", "download", "corpus.dvc").returncode == 0


def test_the_params_are_plain_and_the_papers_systems_are_one_away(without_git_and_dvc):
    init("new", "--data", save(reports(30, length=5)), *COLUMNS)
    file = Path("new/params.yaml")
    params, text = load_params(file), file.read_text()
    running = {system for system, seeds in params.runs.items() if seeds}
    assert running == {"lead", "lexrank", "textrank", "shipped", "oracle", "expect"}
    assert [params[name].sentences for name in ("lead", "shipped", "predict")] == ["auto"] * 3
    assert (params["extractor"].validation_sentences, params["score"].engine) == (5, "fast")
    assert "# auto fits it on validation" in text
    file.write_text(text.replace("  extract: []", "  extract: [1]"))
    assert load_params(file).runs["extract"] == [1]


def test_a_preset_wins_over_fitted_sizes_but_not_over_the_data(without_git_and_dvc):
    init("new", "--data", save(reports(30, length=5)), *COLUMNS, "--preset", "paper")
    params = load_params(Path("new/params.yaml"))
    assert (params["extractor"].hidden_size, params["predict"].sentences) == (300, 3)
    assert (params.runs["extract"], params["lead"].sentences) == ([1], "auto")
    assert params["download"].source == "file"


def test_a_lone_pair_of_files_is_copied_so_that_both_are_tracked(without_git_and_dvc, monkeypatch):
    Path("test.source").write_text("".join(row["text"] + "\n" for row in reports(20)))
    Path("test.target").write_text("The pump failed.\n" * 20)
    assert init("new", "--data", "test.source").exit_code == 0
    monkeypatch.chdir("new")
    project = Project(Path())
    project.run("download")
    assert len(pd.read_parquet("data/download/train.parquet")) > 10
    project.set(download={"path": "../test.source"})
    assert "Name a folder that holds both" in project.latsum("run", "download").stderr


def test_given_splits_lists_and_overlaps_reach_the_tables(without_git_and_dvc, monkeypatch):
    sentences = ["It failed. Then it rained", "Crews came to the", "hall."]
    texts = [sentences, ["Snow fell."], ["A dam broke."], sentences]
    splits = {"007": "train", "07": "train", "7": "dev", "8": "test"}
    rows = [
        {"ID": id, "split": split, "text": text, "gist": ["Crews came", "It failed"]}
        for (id, split), text in zip(splits.items(), texts, strict=True)
    ]
    assert "copy of a test document" in init("new", "--data", save(rows), *COLUMNS).stderr
    monkeypatch.chdir("new")
    project = Project(Path())
    assert "copy of a test document" in project.latsum("run", "download").stderr
    assert pd.read_parquet("data/download/train.parquet")["id"].tolist() == ["07"]
    assert pd.read_parquet("data/overlaps.parquet").to_numpy().tolist() == [
        ["test", "8", "train", "007"],
    ]
    project.run("tokenize")
    [row] = pd.read_parquet("data/tokenize/test.parquet").itertuples()
    assert (list(row.originals), len(row.references)) == (sentences, 2)


@pytest.mark.parametrize(
    ("rows", "arguments", "message"),
    [
        (reports(2), COLUMNS, "no usable"),
        ([{**row, "id": 1} for row in reports(9)], COLUMNS, "'1' appears twice"),
        (reports(9), (), "and --summary-column. The columns of"),
        (reports(9), (*COLUMNS, "--id-column", "key"), "no column 'key'. Its columns are: 'text'"),
        (reports(9), (*COLUMNS, "--language", "german"), "Use 'de'"),
        (reports(9), (*COLUMNS, "--preset", "huge"), "no preset"),
        ([{"text": f"ปั๊มเสีย{n}", "gist": "ปั๊ม"} for n in range(9)], COLUMNS, "without spaces"),
    ],
    ids=["two rows", "same id", "no columns", "no id", "language", "preset", "script"],
)
def test_bad_data_leaves_nothing_behind(rows, arguments, message):
    result = init("deep/new", "--data", save(rows), *arguments)
    assert result.exit_code == 1
    assert message in result.stderr
    assert not Path("deep").exists()


def test_a_late_failure_leaves_only_what_was_there(monkeypatch):
    def fail(command, folder):
        raise LatsumError("The disk is full.")

    monkeypatch.setattr(projects, "_call", fail)
    Path("empty").mkdir()
    assert [init(folder).exit_code for folder in ("empty", "deep/new")] == [1, 1]
    assert list(Path().rglob("*")) == [Path("empty")]


def test_nothing_is_overwritten_or_made_inside_the_data():
    data = save(reports(9), "data/params.jsonl")
    assert "is not empty" in init("data", "--data", data, *COLUMNS).stderr
    assert "lies inside" in init("data/new", "--data", "data", *COLUMNS).stderr
    assert "--summary-column describes" in init("new", "--summary-column", "gist").stderr
    assert sorted(Path().rglob("*")) == [data.parent, data]


def test_german_is_found_and_its_sentences_stay_whole(without_git_and_dvc, monkeypatch):
    sentences = ["Am 4. Mai fiel die Pumpe aus.", "Die Ursache war z. B. ein defektes Ventil."]
    rows = [
        {"text": f"{' '.join(sentences)} Das Werk {n} stand still.", "gist": f"Werk {n} stand."}
        for n in range(20)
    ]
    assert "German (de)" in init("new", "--data", save(rows), *COLUMNS).stderr
    monkeypatch.chdir("new")
    Project(Path()).run("download", "tokenize")
    assert list(pd.read_parquet("data/tokenize/train.parquet").originals[0][:2]) == sentences


def test_analytics_are_off_in_what_is_staged(untouched):
    assert "analytics = false" in untouched.call("git", "show", ":.dvc/config").stdout
    assert untouched.call("git", "diff", "--quiet").returncode == 0


@pytest.fixture
def repository():
    outer = Project(Path.cwd())
    outer.call("git", "init")
    Path(".gitignore").write_text("data/\n*.lock\nignored/\n")
    return outer


@pytest.mark.slow
def test_within_a_repository_the_project_is_a_subfolder(repository, monkeypatch):
    assert init("studies/new").exit_code == 0
    assert not Path("studies/new/.git").exists()
    project = Project(Path("studies/new").resolve())
    project.set(runs=NO_SYSTEM | {"lead3": [1]}, score={"engine": "fast"})
    assert project.repro("download") == ["download"]
    repository.commit()
    tracked = project.call("git", "ls-files").stdout.split()
    assert {".dvc/config", "dvc.lock", "data/sample/test.jsonl"} <= set(tracked)
    assert not any(name.startswith("data/download") for name in tracked)
    project.run_all()
    monkeypatch.chdir(project.folder)
    assert "lead3" in project.latsum("results").stdout


def test_a_folder_that_the_repository_ignores_gets_its_own(repository):
    assert init("ignored/new").exit_code == 0
    assert Path("ignored/new/.git").is_dir()


def test_a_failure_leaves_an_empty_repository_as_it_was(repository, monkeypatch):
    def fail(folder):
        raise LatsumError("The disk is full.")

    Path(".gitignore").unlink()
    monkeypatch.setattr(projects, "sync_project", fail)
    assert "The disk is full" in init(".").stderr
    assert list(Path().iterdir()) == [Path(".git")]
    assert repository.call("git", "ls-files").stdout == ""
