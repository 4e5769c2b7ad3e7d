import subprocess
from pathlib import Path

import pytest
from ruamel.yaml import YAML

from latsum.pipeline.params import read_yaml
from latsum.pipeline.project.dvc_file import render_dvc_file
from latsum.pipeline.staleness import Workspace

ROOT = Path(__file__).parents[3]
DVC_FILE = Path("dvc.yaml")


def edit_stages(change):
    yaml = YAML()
    document = yaml.load(DVC_FILE)
    change(document)
    yaml.dump(document, DVC_FILE)


def test_the_committed_dvc_file_is_current(tmp_path):
    if subprocess.run(["git", "diff", "--quiet", "HEAD", "params.yaml"], cwd=ROOT).returncode:
        pytest.skip("params.yaml has edits of your own")
    for name in ("params.yaml", "latsum", "data"):
        (tmp_path / name).symlink_to(ROOT / name)
    assert (ROOT / DVC_FILE).read_text() == render_dvc_file(Workspace(tmp_path)), "make generated"


def test_a_checkout_whose_corpus_has_a_linked_folder_cannot_trust_dvc_to_watch_it(tmp_path):
    for name in ("params.yaml", "latsum"):
        (tmp_path / name).symlink_to(ROOT / name)
    corpus = tmp_path / Workspace(tmp_path).params["download"].path
    if corpus.exists():
        pytest.skip("params.yaml names a corpus of your own")
    corpus.mkdir(parents=True)
    assert "always_changed" not in render_dvc_file(Workspace(tmp_path))
    (corpus / "more").symlink_to(ROOT / "docs")
    assert "always_changed" in render_dvc_file(Workspace(tmp_path))


def test_a_sync_keeps_every_stage_and_key_that_it_did_not_write(project):
    added = project.dvc("stage", "add", "-n", "mine", "-p", "mine", "-d", "data/oracle", "true")
    assert added.returncode == 0, added.stderr
    project.set(mine={"size": 3})

    def change(document):
        stages = document["stages"]
        stages.yaml_set_comment_before_after_key("mine", before="My analysis.", indent=2)
        stages["oracle"]["frozen"] = True
        stages["oracle"]["deps"].append("notes.txt")
        stages["oracle"]["params"].append("mine.size")
        stages["download"]["outs"][0] = {"data/download": {"push": False}}
        stages["latent"]["do"]["desc"] = "The paper's model"
        document["plots"].append("mine.csv")
        document["artifacts"] = {"best": {"path": "data/models/expect/seed-1"}}

    edit_stages(change)
    before = read_yaml(DVC_FILE)
    edit_stages(lambda document: document["stages"].pop("tokenize"))
    assert "Run `latsum sync`" in project.latsum("check").stderr
    for _ in range(2):
        assert project.latsum("sync").exit_code == 0
        assert read_yaml(DVC_FILE) == before
        assert DVC_FILE.read_text().count("# My analysis.") == 1
        assert DVC_FILE.read_text().count("`latsum sync` renews") == 1
    assert project.latsum("check").exit_code == 0


def test_a_sync_does_not_overwrite_a_stage_of_the_users_that_has_one_of_its_names(project):
    edit_stages(lambda document: document["stages"].update(code={"cmd": "make"}))
    assert "has one of that name" in project.latsum("sync").stderr
    assert read_yaml(DVC_FILE)["stages"]["code"] == {"cmd": "make"}


def test_a_section_that_a_users_stage_interpolates_is_no_misspelling(project):
    project.set(plotting={"colour": "red"})
    assert "plotting: unknown key" in project.latsum("check").stderr
    edit_stages(lambda document: document["stages"].update(mine={"cmd": "echo ${plotting.colour}"}))
    assert project.latsum("check").exit_code == 0
