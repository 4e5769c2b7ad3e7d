"""NFS's memory of missing files, simulated in the run's process. The workers are real."""

import os
from pathlib import Path

import pytest

from latsum.errors import LatsumError
from latsum.pipeline.run import dispatcher, shared_folder
from tests.pipeline.projects import NO_SYSTEM, QUICK


class NegativeCache:
    """A name that was missing stays so for 30 s, on a clock that only `sleep` moves."""

    def __init__(self, monkeypatch, *, heeds_refresh):
        self.now, self.missed = 0, {}
        self.real_stat, self.real_scandir = os.stat, os.scandir
        monkeypatch.setattr(shared_folder, "time", self)
        monkeypatch.setattr(os, "stat", self.stat)
        if heeds_refresh:
            monkeypatch.setattr(os, "scandir", self.scandir)

    def monotonic(self):
        return self.now

    def sleep(self, seconds):
        self.now += seconds

    def stat(self, name, **options):
        # The run writes the rest itself, and a client always sees its own files.
        if not any(f".scratch/{stage}" in str(name) for stage in ("tokenize", "oracle", "predict")):
            return self.real_stat(name, **options)
        path = Path(name)
        if any(self.now < self.missed.get(each, -30) + 30 for each in (path, *path.parents)):
            raise FileNotFoundError(2, "No such file or directory", str(name))
        try:
            return self.real_stat(name, **options)
        except FileNotFoundError:
            if path.name == "finished" or path.suffix == ".parquet":
                self.missed[path] = self.now
            raise

    def scandir(self, folder="."):
        self.missed = {path: at for path, at in self.missed.items() if path.parent != folder}
        return self.real_scandir(folder)


@pytest.fixture
def lead_only(project):
    project.set(runs=NO_SYSTEM | {"lead3": [1]}, **QUICK)
    return project


@pytest.mark.parametrize("heeds_refresh", [True, False])
def test_prefill_sees_each_stage_that_a_worker_finished(lead_only, monkeypatch, heeds_refresh):
    with monkeypatch.context() as patched:
        cache = NegativeCache(patched, heeds_refresh=heeds_refresh)
        result = lead_only.latsum("prefill")
    assert result.exit_code == 0, result.stderr
    assert "score_lead3@1 is ready" in result.stderr
    assert cache.now == 0 if heeds_refresh else cache.now >= 30


def test_without_the_wait_that_cache_fails_the_run(lead_only, monkeypatch):
    NegativeCache(monkeypatch, heeds_refresh=True)
    monkeypatch.setattr(dispatcher, "wait_until_visible", lambda _: None)
    assert "data/tokenize, which does not exist" in lead_only.latsum("prefill").stderr


def test_a_file_that_never_comes_is_named(monkeypatch, tmp_path):
    NegativeCache(monkeypatch, heeds_refresh=True)
    with pytest.raises(LatsumError, match=r"finished, but after 120 s .* one shared folder"):
        shared_folder.wait_until_visible([tmp_path, tmp_path / "finished"])
