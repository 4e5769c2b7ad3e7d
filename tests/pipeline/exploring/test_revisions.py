"""Commits and experiments are read where they lie, and give what their own runs gave."""

import json
import shutil
from contextlib import chdir
from pathlib import Path

import pytest

import latsum
from tests.pipeline.projects import NO_SYSTEM, QUICK

MEASURES = ["rouge1_f", "rouge2_f", "rougeL_f"]


@pytest.fixture(scope="module")
def _studied(new_project):
    """A commit with two experiments. With each one's validation scores, as read at the time."""
    project, seen = new_project(), {}
    project.set(runs=NO_SYSTEM | {"lead3": [1], "lead": [1]}, lead={"sentences": 3}, **QUICK)
    with chdir(project.folder):
        for name, edit in [("HEAD", {}), ("two", {"sentences": 2}), ("one", {"sentences": 1})]:
            project.set(lead=edit)
            project.run("code")
            project.run_all()  # quicker than `dvc exp run`, which is these three steps
            assert project.dvc("commit", "--force").returncode == 0
            if edit:
                assert project.dvc("exp", "save", "--name", name).returncode == 0
            else:
                project.commit()
            seen[name] = latsum.load_table("score_lead", "validation")
    return project, seen


@pytest.fixture
def studied(_studied, monkeypatch):
    monkeypatch.chdir(_studied[0].folder)
    return _studied


def test_a_table_is_read_at_any_revision_and_the_workspace_is_untouched(studied):
    project, seen = studied
    before = project.outputs()
    for rev, table in seen.items():
        assert latsum.load_table("score_lead", "validation", rev=rev).equals(table)
    assert latsum.load_sentences(rev="two").lead_picked.sum() == 2 * len(
        latsum.load_table("oracle")
    )
    assert project.outputs() == before
    with pytest.raises(latsum.LatsumError, match="no commit, tag or experiment 'three'"):
        latsum.load_table("oracle", rev="three")


def test_experiments_are_ranked_on_validation_with_their_paired_gains(studied):
    project, seen = studied
    means = {name: table[MEASURES].to_numpy().mean() for name, table in seen.items()}
    rows = latsum.load_experiments().set_index("experiment")
    assert list(rows.index) == ["HEAD", *sorted(["one", "two"], key=means.get, reverse=True)]
    assert [column for column in rows if "." in column] == ["lead.sentences"]
    assert rows["lead.sentences"].to_dict() == {"HEAD": 3, "two": 2, "one": 1}
    assert (set(rows.system), set(rows.split)) == ({"lead"}, {"validation"})
    assert rows["mean"].to_dict() == pytest.approx(means, abs=1e-3)
    one = rows.loc["one"]
    assert one.low < one.gain == pytest.approx(means["one"] - means["HEAD"], abs=1e-3)
    assert one.gain < one.high

    printed = project.latsum("experiments").stdout.splitlines()
    assert [line.split()[0] for line in printed] == ["Experiment", *rows.index]
    assert f"{one.low:+.2f} to {one.high:+.2f}" in printed[1 + list(rows.index).index("one")]
    assert max(map(len, printed)) <= 120
    on_test = json.loads(project.latsum("experiments", "--json", "--split", "test").stdout)
    assert on_test[0]["split"] == "test"
    assert on_test[0]["mean"] != rows["mean"]["HEAD"]


def test_a_system_is_compared_with_itself_at_another_revision(studied):
    project, seen = studied

    def compared(*arguments):
        result = project.latsum("compare", *arguments, "--split", "validation", "--format", "json")
        figures = json.loads(result.stdout)["rouge1"]
        return figures["a"], figures["b"]

    def means(*revs):
        return pytest.approx([seen[rev].rouge1_f.mean() for rev in revs], abs=1e-3)

    assert compared("lead", "lead", "--rev", "HEAD") == means("one", "HEAD")
    assert compared("lead", "lead", "--rev", "two", "--rev", "one") == means("two", "one")
    assert compared("lead", "lead3", "--rev", "two")[0] == pytest.approx(
        seen["two"].rouge1_f.mean(), abs=1e-3
    )


def test_results_are_shown_for_another_split_and_revision(studied):
    project, seen = studied
    result = project.latsum("results", "--split", "validation", "--rev", "two")
    tokens = seen["two"].summary.str.split().map(len).mean()
    assert result.stdout.splitlines()[-1].endswith(f" {tokens:.1f}")
    assert "validation documents" in result.stderr


def test_a_revision_that_was_stale_or_was_never_fetched_is_refused(studied, tmp_path, monkeypatch):
    project = studied[0].copy(tmp_path / "copy")
    monkeypatch.chdir(project.folder)
    project.set(lead={"sentences": 5})
    project.commit()
    with pytest.raises(latsum.LatsumError, match=r"lead\.sentences was 1 and is now 5"):
        latsum.load_table("score_lead", rev="HEAD")
    assert latsum.load_table("score_lead", "validation", rev="HEAD", stale=True).equals(
        studied[1]["one"]
    )
    shutil.rmtree(Path(".dvc/cache"))
    with pytest.raises(latsum.LatsumError, match="dvc fetch"):
        latsum.load_table("oracle", rev="HEAD")
