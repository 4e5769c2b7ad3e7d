"""Summaries made elsewhere, as rows of the table."""

import json
from pathlib import Path

import pandas as pd
import pytest

import latsum
from tests.pipeline.projects import NO_SYSTEM


@pytest.fixture
def lead3(project):
    """LEAD3's test summaries as they were written, in another order."""
    project.set(runs=NO_SYSTEM | {"lead3": [1], "outside": [1]}, score={"engine": "fast"})
    Path("outside").mkdir()
    project.run("download", "tokenize", "oracle", "predict_lead3@1", "score_lead3@1")
    Path("data/models").mkdir(exist_ok=True)
    table = pd.read_parquet("data/predict/lead3/seed-1/test.parquet")
    return table.assign(summary=table.original)[["id", "summary"]][::-1]


def rows(project):
    project.run("score_outside@1", "report")
    return json.loads(Path("results/metrics.json").read_text())


def test_each_file_is_a_row_scored_as_the_pipelines_own_are(project, lead3):
    lead3.to_parquet("outside/See et al.parquet")
    shouted = lead3.assign(id=lead3.id + " ").rename(columns=str.upper)
    shouted.to_csv("outside/excel.CSV", sep=";", index=False, encoding="utf-8-sig")
    lead3.assign(summary=lead3.summary.str.split("\n")).to_json(
        "outside/lists.jsonl", orient="records", lines=True
    )
    lead3.assign(summary="").to_csv("outside/silent.csv")
    Path("outside/notes.md").write_text("Not a table.")

    found = rows(project)
    assert found.pop("outside_silent")["rouge1"]["f"] == 0
    names = ["lead3", "outside_see_et_al", "outside_excel", "outside_lists"]
    assert found == dict.fromkeys(names, found["lead3"])
    assert json.loads(Path("results/best.json").read_text())["system"] == "lead3"


def test_layout_and_spelling_change_no_score(project, lead3):
    tokens = pd.read_parquet("data/predict/lead3/seed-1/test.parquet")[["id", "summary"]]
    layouts = {
        "one_line": tokens.summary.str.replace("\n", " "),
        "q": tokens.summary.str.replace("\n", "<q>"),
        "wrapped": "<t> " + tokens.summary.str.replace("\n", " </t> <t> ") + " </t>",
        "ligatures": tokens.summary.str.replace("fi", "ﬁ"),
        "pandas_lists": tokens.summary.str.split("\n"),
    }
    for name, summaries in layouts.items():
        tokens.assign(summary=summaries).to_csv(f"outside/{name}.csv")
    lead3.assign(summary=lead3.summary.str.replace("\n", "<S_SEP>")).to_csv("outside/raw.csv")

    found = rows(project)
    signatures = {name: row.pop("signature") for name, row in found.items()}
    assert found == dict.fromkeys(found, found["lead3"])
    assert len(found) == 7
    assert signatures["outside_one_line"] == signatures["lead3"] + "|sentences:split"
    assert signatures["outside_ligatures"] == signatures["lead3"] + "|letters:normalised"


def test_a_split_that_a_file_lacks_leaves_its_row_out(project, lead3):
    lead3.to_csv("outside/theirs.csv")
    project.set(report={"split": "validation"})
    project.run("score_outside@1")
    assert "no validation summaries for outside_theirs" in project.latsum("run", "report").stderr
    assert list(json.loads(Path("results/metrics.json").read_text())) == ["lead3"]


def test_a_faulty_file_is_refused_with_its_cause(project, lead3):
    def refusal():
        result = project.latsum("run", "score_outside@1")
        assert result.exit_code == 1
        return result.stderr

    assert "holds no table" in refusal()
    for table, cause in [
        (pd.concat([lead3, lead3[:1]]), "appears twice"),
        (lead3.assign(id=range(len(lead3))), "No id in"),
        (lead3.assign(id=""), "has no id"),
        (lead3.rename(columns={"summary": "output"}), "no column 'summary'"),
        (lead3[:0], "has no rows"),
    ]:
        table.to_csv("outside/theirs.csv", index=False)
        assert cause in refusal()
    lead3.to_parquet("outside/Theirs.parquet")
    assert "Rename one" in refusal()


def test_the_picks_of_an_outside_extractor_are_found(project):
    project.set(runs=NO_SYSTEM | {"outside": [1]}, score={"engine": "fast"})
    Path("outside").mkdir()
    project.run("download", "tokenize", "oracle")
    documents = latsum.load_table("tokenize")
    summaries = [f"{own[3]} {own[1]}" for own in documents.originals]
    summaries[0] += " And words of its own."
    pd.DataFrame({"id": documents.id, "summary": summaries}).to_csv(
        "outside/theirs.csv", index=False
    )
    project.run("score_outside@1")
    picked = latsum.load_sentences().query("outside_theirs_picked")
    assert picked.sentence.tolist() == [1, 3] * (len(documents) - 1)
    assert documents.id[0] not in set(picked.id)
    assert set(pd.read_parquet("data/score").system) == {"outside_theirs"}
