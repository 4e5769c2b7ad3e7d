"""No reader shows a number that `dvc repro` might change."""

import json
import re
import shutil
from pathlib import Path

import pytest

import latsum
from latsum.pipeline.base.files import content_hash
from latsum.pipeline.base.scratch import Scratch
from latsum.pipeline.params import read_yaml
from tests.pipeline.projects import NO_SYSTEM, QUICK

READERS = [["results"], ["compare", "lead", "lead3"], ["show", "ID"]]


@pytest.fixture(scope="module")
def _finished(new_project):
    project = new_project()
    project.set(runs=NO_SYSTEM | {"lead3": [1], "lead": [1]}, **QUICK)
    project.repro()
    return project


@pytest.fixture
def finished(_finished, tmp_path, monkeypatch):
    project = _finished.copy(tmp_path / "finished")
    monkeypatch.chdir(project.folder)
    return project


def read_in_every_way(project, *, stale):
    """What each reader says against it, or None."""
    first_id = latsum.load_table("download", stale=True).id[0]
    for command in READERS:
        words = [first_id if word == "ID" else word for word in command]
        result = project.latsum(*words, *["--stale"] * stale)
        assert bool(result.stdout) == (result.exit_code == 0)
        yield result.stderr if result.exit_code else None
    for load in (lambda **given: latsum.load_table("score_lead", **given), latsum.load_sentences):
        try:
            yield None if len(load(stale=stale)) else "It is empty."
        except latsum.LatsumError as error:
            yield str(error)


def drop_a_row(file):
    file.write_text("".join(file.read_text().splitlines(keepends=True)[:-1]))


@pytest.mark.parametrize(
    ("edit", "message", "untouched"),
    [
        (
            lambda project: project.set(lead={"sentences": 2}),
            "predict_lead@1 is stale: lead.sentences was 3 and is now 2",
            "score_lead3",
        ),
        (
            lambda project: project.set(tokenize={"input": "raw"}),
            'tokenize is stale: tokenize.input was "auto" and is now "raw"',
            "download",
        ),
        (
            lambda _: drop_a_row(Path("data/sample/train.jsonl")),
            "download is stale: data/sample has changed",
            None,
        ),
        (
            lambda _: shutil.copy("data/tokenize/test.parquet", "data/tokenize/train.parquet"),
            "tokenize is stale: its output data/tokenize has changed",
            "download",
        ),
        (
            lambda _: Path("data/records/tokenize.json").write_text("{"),
            "tokenize is stale: no record says what made it",
            "download",
        ),
    ],
    ids=["a late param", "an early param", "the corpus", "an output", "a damaged record"],
)
def test_every_reader_names_the_stale_stage_and_the_cause(finished, edit, message, untouched):
    assert not any(read_in_every_way(finished, stale=False))
    edit(finished)
    assert all(message in str(said) for said in read_in_every_way(finished, stale=False))
    assert not any(read_in_every_way(finished, stale=True))
    assert message.partition(": ")[2] in finished.latsum("check").stdout
    if untouched:
        assert len(latsum.load_table(untouched)) > 0


def test_check_tells_what_is_stale_from_what_builds_on_it(finished):
    assert finished.latsum("check").stdout == "Every stage is up to date.\n"
    finished.set(lead={"sentences": 2}, runtime={"workers": 2})
    said, times = re.subn(r" \(took \d+ s\)", "", finished.latsum("check").stdout)
    assert times == 3
    assert [" ".join(line.split()) for line in said.splitlines()] == [
        "3 of 8 stages are stale:",
        "predict_lead@1 lead.sentences was 3 and is now 2",
        "score_lead@1 it builds on predict_lead@1",
        "report lead.sentences was 3 and is now 2",
    ]
    assert "predict_lead@1 is stale" in finished.latsum("run", "score_lead@1").stderr


def test_a_run_counts_the_stale_stages(finished):
    finished.set(lead={"sentences": 2})
    said = [
        finished.latsum("run", label).stderr for label in ("code", "predict_lead@1", "score_lead@1")
    ]
    assert said[1].startswith("predict_lead@1 is stage 1 of 3.")
    assert said[2].startswith("score_lead@1 is stage 2 of 3.")


def test_a_project_is_read_from_elsewhere_and_without_its_corpus(finished, monkeypatch, tmp_path):
    shutil.rmtree("data/sample")
    monkeypatch.chdir(tmp_path)
    assert len(latsum.load_table("score_lead", project=finished.folder)) > 0
    finished.set(score={"engine": "perl"})
    with pytest.raises(latsum.LatsumError, match=r"score\.engine was"):
        latsum.load_table("score_lead", project=finished.folder)


def test_systems_scored_on_different_references_are_never_compared(finished):
    finished.set(tokenize={"input": "tokenized"})
    finished.run("tokenize", "predict_lead@1", "score_lead@1")
    refusal = finished.latsum("compare", "lead", "lead3").stderr
    assert "predict_lead3@1 is stale: its input data/tokenize has changed" in refusal
    assert (
        "other documents or references"
        in finished.latsum("compare", "lead", "lead3", "--stale").stderr
    )


def test_params_saved_just_as_a_stage_ends_are_caught_by_the_next_command(finished, monkeypatch):
    publish = Scratch.publish

    def and_then_save(*arguments):
        publish(*arguments)
        finished.set(lead={"sentences": 1})

    finished.set(lead={"sentences": 2})
    monkeypatch.setattr(Scratch, "publish", and_then_save)
    finished.run("code", "predict_lead@1")
    assert finished.dvc("commit", "--force", "predict_lead@1").returncode == 0  # as a run ends
    with pytest.raises(latsum.LatsumError, match=r"lead\.sentences was 2 and is now 1"):
        latsum.load_table("predict_lead")
    assert finished.repro("predict_lead@1") == ["predict_lead@1"]
    assert set(latsum.load_table("predict_lead").picks.map(len)) == {1}


def test_a_result_that_dvc_was_told_to_keep_is_caught_and_its_cure_works(finished):
    finished.set(lead={"sentences": 1})
    finished.run("code")
    assert finished.dvc("commit", "--force", "predict_lead@1").returncode == 0
    cure = "dvc repro --force --single-item predict_lead@1"
    assert f"`{cure}`" in finished.latsum("run", "code").stderr
    assert f"`{cure}`" in finished.latsum("results").stderr
    assert finished.repro(*cure.split()[2:]) == ["predict_lead@1"]
    assert set(latsum.load_table("predict_lead").picks.map(len)) == {1}
    finished.run("code")


def test_a_frozen_stage_keeps_its_result_on_purpose(finished):
    finished.set(oracle={"max_sentences": 1})
    assert finished.dvc("freeze", "oracle").returncode == 0
    assert latsum.load_table("oracle").picks.map(len).max() > 1
    assert finished.latsum("check").stdout == "Every stage is up to date.\n"


def test_a_misspelt_section_stops_dvc_as_it_stops_check(finished):
    finished.set(latnet={"alpha": 0.8})
    message, result = finished.latsum("check").stderr, finished.dvc("repro")
    assert "latnet: unknown key. Did you mean `latent`?" in message
    assert result.returncode != 0
    assert message in result.stderr


@pytest.mark.slow
def test_an_edit_under_a_linked_folder_of_the_corpus_reruns_download(project, tmp_path):
    for folder in (tmp_path / "elsewhere", Path("corpus")):
        folder.mkdir()
    for number, row in enumerate(Path("data/sample/train.jsonl").read_text().splitlines()[:40]):
        story = "{article}\n\n@highlight\n\n{highlights}".format(**json.loads(row))
        (tmp_path / f"elsewhere/{number}.story").write_text(story)
    Path("corpus/linked").symlink_to(tmp_path / "elsewhere")
    project.set(download={"source": "stories", "path": "corpus"})
    assert project.repro("download") == ["download"]

    (tmp_path / "elsewhere/0.story").write_text("A new story.\n\n@highlight\n\nIt is new")
    assert "corpus has changed" in project.latsum("check").stdout
    assert project.repro("download") == ["download"]


def test_hashes_are_those_that_dvc_locks(finished):
    for entry in read_yaml(Path("dvc.lock"))["stages"].values():
        for item in [*entry.get("deps", []), *entry["outs"]]:
            assert content_hash(Path(item["path"])) == item["md5"]


def test_a_record_of_a_later_format_is_refused(finished):
    Path("data/records/download.json").write_text('{"format_version": 2}')
    assert "written by a later latsum" in finished.latsum("results").stderr
