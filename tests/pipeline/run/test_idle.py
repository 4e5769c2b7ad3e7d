"""`code` is skipped only while nothing that it reads has changed."""

import time
from pathlib import Path

import pytest

from latsum.pipeline.run import idle
from tests.pipeline.projects import NO_SYSTEM, QUICK


@pytest.fixture
def finished(project, monkeypatch, tmp_path_factory):
    monkeypatch.syspath_prepend(libraries := tmp_path_factory.mktemp("libraries"))
    monkeypatch.setattr(idle, "_BEGAN", time.time_ns() + 10**12)
    project.set(runs=NO_SYSTEM | {"lead3": [1]}, **QUICK)
    project.run("code")
    assert not idle.is_idle()
    project.run_all()
    return libraries


def test_each_kind_of_change_ends_the_idleness(project, finished):
    def touch(path):
        Path(path).write_bytes(Path(path).read_bytes())

    for change in [
        lambda: touch("params.yaml"),
        lambda: touch("dvc.yaml"),
        lambda: touch("data/sample/test.jsonl"),
        lambda: touch("results/metrics.json"),
        lambda: Path("code.yaml").unlink(),
        lambda: (finished / "regex-99.dist-info").mkdir(),
    ]:
        assert idle.is_idle()
        change()
        assert not idle.is_idle()
        project.run("code")


def test_a_stale_project_or_an_edit_during_the_check_is_never_noted(project, finished, monkeypatch):
    project.set(tokenize={"input": "tokenized"})
    project.run("code")
    assert not idle.is_idle()

    monkeypatch.setattr(idle, "_BEGAN", time.time_ns())
    project.set(tokenize={"input": "auto"})
    project.run("code")
    assert not idle.is_idle()
