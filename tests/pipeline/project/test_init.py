import json
import logging
import random
from pathlib import Path

import pandas as pd
import pytest
from click.testing import CliRunner

from latsum.cli import main
from latsum.errors import LatsumError
from latsum.pipeline import project as projects
from latsum.pipeline.params import load_params
from latsum.pipeline.project.data_options import DataOptions
from latsum.pipeline.project.data_plan import plan_for_data
from latsum.pipeline.project.lead_length import lead_scores
from latsum.rouge.fast import score_documents
from tests.pipeline.conftest import Project

COLUMNS = ("--document-column", "text", "--summary-column", "gist")


def reports(count, length=3):
    """Each summary is the first `length` of its document's nine sentences."""
    rows = []
    for n in range(count):
        sentences = [f"The pump{n}x{i} and seal{n}x{i} failed." for i in range(9)]
        rows.append({"text": " ".join(sentences), "gist": "\n".join(sentences[:length])})
    return rows


def save(rows, name="data.jsonl"):
    Path(name).parent.mkdir(exist_ok=True)
    Path(name).write_text("".join(json.dumps(row) + "\n" for row in rows))
    return Path(name)


def plan(rows, **options):
    return plan_for_data(DataOptions(save(rows), "text", ["gist"], **options), Path("new"))


def init(*arguments):
    return CliRunner().invoke(main, ["init", *map(str, arguments)], catch_exceptions=False)


@pytest.fixture(autouse=True)
def _in_a_new_folder(tmp_path, monkeypatch, caplog):
    monkeypatch.chdir(tmp_path)
    caplog.set_level(logging.INFO, logger="latsum")


@pytest.fixture
def without_git_and_dvc(monkeypatch):
    """Starting DVC takes most of the time that `init` does."""
    monkeypatch.setattr(projects, "_call", lambda _, folder: (folder / ".dvc").mkdir(exist_ok=True))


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
    assert project.dvc("status", "--quiet", "download").returncode == 0
    save(reports(31), data)
    assert project.dvc("status", "--quiet", "download").returncode == 1


def test_the_params_are_plain_and_the_papers_systems_are_one_away(without_git_and_dvc):
    init("new", "--data", save(reports(30, length=5)), *COLUMNS)
    file = Path("new/params.yaml")
    params, text = load_params(file), file.read_text()
    running = {system for system, seeds in params.runs.items() if seeds}
    assert running == {"lead", "lexrank", "textrank", "shipped", "oracle", "expect"}
    assert [params[name].sentences for name in ("lead", "shipped", "predict")] == [5, 5, 5]
    assert (params["extractor"].validation_sentences, params["score"].engine) == (5, "fast")
    assert text.count("#") == (projects.TEMPLATE / "params.yaml").read_text().count("#")
    file.write_text(text.replace("  extract: []", "  extract: [1]"))
    assert load_params(file).runs["extract"] == [1]


def test_a_preset_wins_over_fitted_sizes_but_not_over_the_data(without_git_and_dvc):
    init("new", "--data", save(reports(30, length=5)), *COLUMNS, "--preset", "paper")
    params = load_params(Path("new/params.yaml"))
    assert (params["extractor"].hidden_size, params["predict"].sentences) == (300, 3)
    assert (params.runs["extract"], params["lead"].sentences) == ([1], 5)
    assert params["download"].source == "file"


def test_a_lone_pair_of_files_is_linked_so_that_both_are_tracked(without_git_and_dvc, monkeypatch):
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
    assert pd.read_parquet("data/download/overlaps.parquet").to_numpy().tolist() == [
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
        (reports(9), (), "--document-column and --summary-column. The columns of"),
        (reports(9), (*COLUMNS, "--id-column", "key"), "no column 'key'. Its columns are: 'text'"),
        (reports(9), (*COLUMNS, "--language", "german"), "Use 'de'"),
        (reports(9), (*COLUMNS, "--preset", "huge"), "no preset"),
        ([{"text": f"泵坏了{n}。", "gist": "泵"} for n in range(9)], COLUMNS, "without spaces"),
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


@pytest.mark.parametrize("length", [1, 3, 7])
def test_the_lengths_fit_the_summaries(length):
    fitted = plan(reports(20, length)).fitted
    assert fitted["predict"]["sentences"] == length
    assert (fitted["runs"]["lead3"], fitted["runs"]["lead"]) == (
        ([1], []) if length == 3 else ([], [1])
    )
    assert 1 <= fitted["expect"]["fewest_sentences"] <= length < fitted["expect"]["most_sentences"]


def test_only_english_starts_from_the_shipped_model():
    english, german = (plan(reports(9), language=code).fitted for code in ("en", "de"))
    assert (english["expect"]["start_from"], german["expect"]["start_from"]) == ("shipped", None)


def test_held_out_summaries_do_not_choose_the_length():
    held_out = reports(21, 6)[3:]
    parts = {"train": reports(3, 2), "validation": held_out[:9], "test": held_out[9:]}
    rows = [{**row, "split": split} for split, part in parts.items() for row in part]
    assert plan(rows).fitted["predict"]["sentences"] == 2


def test_three_documents_are_enough_and_their_ids_can_be_ignored():
    download = plan([{**row, "id": 1} for row in reports(3)], id_column="").reading["download"]
    assert download["id_column"] is None


def test_a_leads_score_is_the_official_rouge_1():
    rng = random.Random(1)

    def texts(count):
        vocabulary = ["pump", "pumps", "failed", "fails", "the", "seal", "a"]
        return [" ".join(rng.choices(vocabulary, k=rng.randint(1, 6))) for _ in range(count)]

    for _ in range(30):
        sentences, references = texts(4), texts(rng.randint(1, 3))
        leads = ["\n".join(sentences[:count]) for count in range(1, 5)]
        official = score_documents(leads, [references] * 4)[:, 0, 2]
        assert lead_scores(sentences, references, "en") == pytest.approx(official, abs=2e-5)


GERMAN = "Die Pumpe fiel am Montag aus. Das Wasser stand in der Halle."


@pytest.mark.parametrize(
    ("change", "options", "hint"),
    [
        (lambda text: text, {}, None),
        (lambda text: text.replace(" and ", " and\n"), {}, None),
        (lambda text: text.replace(". ", ".\n"), {}, "--sentence-per-line"),
        (lambda text: text.replace(". ", ".\n"), {"sentence_per_line": True}, None),
        (lambda text: f"{text[:11]} {GERMAN * 3}", {}, "--language"),
        (lambda text: f"{text[:11]} {GERMAN * 3}", {"language": "de"}, None),
        (lambda text: str(text.split(". ")), {}, "lists saved as text"),
        (lambda text: text[:9], {}, "swapped"),
    ],
)
def test_a_hint_is_given_only_where_it_applies(caplog, change, options, hint):
    plan([{**row, "text": change(row["text"])} for row in reports(100)], **options)
    warnings = [r.getMessage() for r in caplog.records if r.levelno == logging.WARNING]
    assert [hint in warning for warning in warnings] == ([True] if hint else [])
