"""An outside system that covers a part of the split."""

import json
import re
from pathlib import Path

import pandas as pd
import pytest

import latsum
from latsum.rouge.engines import score
from tests.pipeline.projects import NO_SYSTEM

PAID = [1, 4, 5, 9, 12, 13]
F = ["rouge1_f", "rouge2_f", "rougeL_f"]


@pytest.fixture(scope="module")
def _finished(new_project):
    """The partial rows are the references themselves, and so would win whatever they entered."""
    project = new_project()
    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(project.folder)
        project.set(runs=NO_SYSTEM | {"lead3": [1], "outside": [1]}, score={"engine": "fast"})
        test, validation = (
            pd.read_json(f"data/sample/{split}.jsonl", lines=True).rename(
                columns={"highlights": "summary"}
            )
            for split in ("test", "validation")
        )
        Path("outside").mkdir()
        pd.concat([test.iloc[PAID[::-1]], validation[:2]]).to_csv("outside/paid.csv")
        test.iloc[PAID].assign(summary=test.article).to_csv("outside/rival.csv")
        test[:1].to_csv("outside/single.csv")
        test.assign(summary=test.summary.str[:60]).to_csv("outside/whole.csv")
        project.run_all()
    return project


@pytest.fixture
def finished(_finished, monkeypatch):
    monkeypatch.chdir(_finished.folder)
    return _finished


def test_the_others_are_scored_on_its_documents_as_the_script_scores_them(finished):
    row = json.loads(Path("results/metrics.json").read_text())["outside_paid"]
    assert (row["documents"], row["split_documents"], row["rouge2"]["f"]) == (6, 15, 100)
    assert list(row["same_documents"]) == ["lead3", "outside_rival", "outside_whole"]
    lead = latsum.load_table("score_lead3").iloc[PAID]
    expected = score(lead.summary.tolist(), list(map(list, lead.references)), "perl").report()
    for measure in ("rouge1", "rouge2", "rougeL"):
        assert row["same_documents"]["lead3"][measure] == expected[measure]


def test_it_stands_beside_no_average_of_the_whole_split(finished):
    texts = [finished.latsum("results", *split).stdout for split in ([], ["--split", "test"])]
    texts += [
        Path("results", name).read_text() for name in ("report.html", "table.md", "table.tex")
    ]
    for text in (re.sub(r"[`\\]", "", text) for text in texts):
        whole, _, parts = text.partition("tab:rouge-precision" if "toprule" in text else "Only on")
        assert "outside_whole" in whole
        assert "outside_paid" not in whole
        assert "the 6 of 15 test documents that outside_paid covers" in parts
        assert "the 1 of 15 test documents that outside_single covers" in parts
        assert "that outside_rival covers" not in parts  # it shares a table
    table = pd.read_csv("results/table.csv")
    assert table.system[table.subset.isna()].tolist() == ["lead3", "outside_whole"]
    assert set(table.documents[table.subset == "outside_paid"]) == {6}
    for file in [*Path("results/plots").iterdir(), "results/validation.json", "results/best.json"]:
        assert "outside_paid" not in Path(file).read_text()


def test_compare_and_show_take_the_documents_that_both_cover(finished):
    lead = latsum.load_table("score_lead3")
    result = finished.latsum("compare", "lead3", "outside_paid", "--format", "json")
    printed = json.loads(result.stdout)
    assert printed["documents"] == 6
    assert printed["rouge1"]["gain"] == pytest.approx(lead.rouge1_f[PAID].mean() - 100, abs=1e-3)
    assert "6 of 15 test" in finished.latsum("compare", "outside_paid", "lead3").output
    assert "No test document" in finished.latsum("compare", "outside_paid", "outside_single").stderr

    listed = finished.latsum("show", "--best", "9", "--system", "outside_paid").stdout
    assert "6 of 6 test documents that both cover" in listed
    best_first = lead.iloc[PAID].set_index("id")[F].mean(axis=1).sort_values().index
    assert re.findall(r"^\+[\d.]+  (.*)", listed, re.M) == list(best_first)
    for row, names in {0: ["single", "whole"], 4: ["paid", "rival", "whole"]}.items():
        shown = finished.latsum("show", lead.id[row]).stdout
        assert re.findall(r"^  outside_(\w+) +[\d.]+ /", shown, re.M) == names


def test_its_picks_are_missing_and_not_false_elsewhere(finished):
    picked = latsum.load_sentences().groupby("id", sort=False).outside_rival_picked.mean()
    assert picked.notna().to_numpy().nonzero()[0].tolist() == PAID


def test_it_may_be_the_only_system(finished, tmp_path, monkeypatch):
    project = finished.copy(tmp_path / "copy")
    monkeypatch.chdir(project.folder)
    project.set(runs={"lead3": []}, report={"split": "validation"})
    project.run("report")
    assert project.latsum("results").stdout.startswith("Only on the 2 of 15 validation documents")
