import json
import shutil
from pathlib import Path

import pandas as pd
import pytest

from latsum.pipeline.params import ScoreParams
from latsum.pipeline.stages.corpus.download import Download
from latsum.pipeline.stages.corpus.oracle import Oracle
from latsum.pipeline.stages.corpus.tokenize import Tokenize
from latsum.pipeline.stages.corpus.tokenized import LanguageParams


def fails(project, stage):
    result = project.latsum("run", stage)
    assert result.exit_code == 1
    return result.stderr


@pytest.fixture
def broken_shard(project, monkeypatch):
    """Tokenizing has failed once, at its third shard. Lists the shards that were made."""
    project.set(download={"shard_size": 20})
    project.run("download")
    done, rows = [], Tokenize.rows

    def watched(stage, shard):
        if len(done) == 2 and not Path("failed").exists():
            Path("failed").touch()
            raise OSError("No space left on device")
        done.append((shard.split, shard.index))
        return rows(stage, shard)

    monkeypatch.setattr(Tokenize, "rows", watched)
    assert "No space left on device" in fails(project, "tokenize")
    assert not Path("data/tokenize").exists()
    assert len(done) == 2
    return done


def test_a_failed_stage_goes_on_from_its_last_shard(project, broken_shard):
    project.run("tokenize")
    assert len(broken_shard) == len(set(broken_shard)) == 6
    resumed = Path("data/tokenize/train.parquet").read_bytes()
    shutil.rmtree(".scratch")
    project.run("tokenize")
    assert len(broken_shard) == 12
    assert Path("data/tokenize/train.parquet").read_bytes() == resumed


def test_shards_are_kept_until_dvc_has_recorded_the_stage(project, broken_shard):
    project.run("tokenize", "tokenize")
    assert len(broken_shard) == 6
    Path("dvc.lock").write_text("schema: '2.0'\n")  # as an idle run may touch it
    project.run("download")
    assert any(Path(".scratch/tokenize").iterdir())
    assert project.dvc("commit", "--force", "tokenize").returncode == 0
    project.run("download")
    assert not any(Path(".scratch/tokenize").iterdir())


def test_a_shard_made_from_a_changing_input_is_not_kept_even_if_the_change_is_undone(
    project, monkeypatch
):
    project.run("download")
    table, rows = Path("data/download/train.parquet"), Tokenize.rows

    def while_rewriting(stage, shard):
        table.write_bytes(table.read_bytes())
        return rows(stage, shard)

    monkeypatch.setattr(Tokenize, "rows", while_rewriting)
    assert "An input changed while it ran: data/download" in fails(project, "tokenize")
    assert not list(Path(".scratch/tokenize").rglob("*.parquet"))


def test_work_outlives_an_edit_of_its_params_and_serves_when_they_come_back(project, monkeypatch):
    produce, seeds = Download.produce, []

    def while_editing(stage, folder):
        seeds.append(stage.launch.recipe.params["download"]["seed"])
        produce(stage, folder)
        project.set(download={"seed": 2})

    monkeypatch.setattr(Download, "produce", while_editing)
    assert "params changed while it ran" in fails(project, "download")
    project.run("download")
    project.set(download={"seed": 1})
    project.run("download")
    assert seeds == [1, 2]


def test_shards_made_with_other_params_are_not_reused(project, broken_shard):
    project.set(tokenize={"input": "tokenized"})
    project.run("tokenize")
    assert len(broken_shard) == 2 + 6


@pytest.mark.parametrize(
    "edit",
    [
        lambda project: project.set(download={"seed": 2}),
        lambda project: Path("data/sample/train-more.jsonl").touch(),
    ],
)
def test_an_edit_during_a_run_publishes_nothing(project, monkeypatch, edit):
    produce = Download.produce
    monkeypatch.setattr(Download, "produce", lambda *given: (produce(*given), edit(project)))
    assert "changed while it ran" in fails(project, "download")
    assert not Path("data/download").exists()


def test_a_stage_cannot_read_params_that_it_does_not_declare(project, monkeypatch):
    monkeypatch.setattr(Download, "produce", lambda stage, _: stage.params(ScoreParams))
    assert "ScoreParams" in fails(project, "download")


def test_a_stage_cannot_read_the_other_keys_of_a_section_that_it_shares(project, monkeypatch):
    project.run("download", "tokenize")
    monkeypatch.setattr(Oracle, "rows", lambda stage, _: stage.params(LanguageParams).input)
    assert "has no attribute 'input'" in fails(project, "oracle")
    (launch,) = Path(".scratch/oracle").rglob("launch-*")
    assert json.loads(launch.read_text())["recipe"]["params"]["tokenize"] == {"language": "en"}


def test_a_missing_input_fails_and_luigi_does_not_build_it(project):
    assert "download is stale: it has not run" in fails(project, "tokenize")
    assert not Path("data/download").exists()


def test_a_missing_corpus_fails_from_every_entry_point(project):
    project.set(download={"path": "data/absent"})
    assert "data/absent" in fails(project, "download")
    assert "data/absent" in project.latsum("check").stderr
    result = project.dvc("repro")
    assert result.returncode != 0
    assert "data/absent" in result.stderr
    assert not Path("dvc.lock").exists()


def test_a_missing_perl_is_named_by_the_first_stage(project, monkeypatch):
    monkeypatch.setenv("PATH", "")
    message = fails(project, "download")
    assert "apt install perl" in message
    assert "score.engine: fast" in message
    project.set(score={"engine": "fast"})
    project.run("download")
    assert len(pd.read_parquet("data/download/test.parquet")) == 15


def test_init_overwrites_nothing(project):
    project.set(latent={"alpha": 0.123})
    result = project.latsum("init", ".")
    assert result.exit_code == 1
    assert "not empty" in result.stderr
    assert "0.123" in Path("params.yaml").read_text()
