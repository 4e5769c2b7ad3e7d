"""`released/project.tar.xz` is a finished project, as latsum 0.1.0 (commit c5defc2) wrote it."""

import json
import shutil
import tarfile
import zipfile
from pathlib import Path

import pandas as pd
import pytest

import latsum
from latsum.pipeline.base.files import files_in
from latsum.pipeline.params import load_params, read_yaml
from tests.pipeline.environments import ROOT, copy_source
from tests.pipeline.projects import Project

ARCHIVE = ROOT / "tests/pipeline/released/project.tar.xz"
TEXT = "The pump failed. Crews found a cracked seal. Water reached the hall. The plant reopened."


def contents(*roots):
    return {file: file.read_bytes() for root in roots for file in files_in(Path(root))}


def moved(file):
    if file.stem in ("skipped", "overlaps"):
        return Path("data", file.name)
    return Path("data/totals", *file.parts[2:]) if file.stem == "totals" else file


@pytest.fixture
def old(tmp_path, monkeypatch):
    with tarfile.open(ARCHIVE) as archive:
        archive.extractall(tmp_path / "old", filter="data")
    monkeypatch.chdir(tmp_path / "old")
    Path(".latsum").symlink_to(Path(latsum.__file__).parent)
    project = Project(tmp_path / "old")
    project.call("git", "init")
    return project


def test_a_sync_loses_nothing_and_all_of_it_still_opens(old, caplog):
    stored, settings = contents("data", "results"), read_yaml(Path("params.yaml"))
    tables = {file: pd.read_parquet(file) for file in stored if file.suffix == ".parquet"}
    originals = contents("params.yaml", "dvc.yaml", "dvc.lock", "results")
    assert "Run `latsum sync`" in old.latsum("results").stderr
    assert "latsum sync" in old.dvc("repro").stderr
    assert not Path("data/download").exists()  # DVC removed it, and then stopped

    said = old.latsum("sync").stderr
    assert "latent@1" in said.partition("`dvc repro` will run:")[2]
    assert not Path(".latsum").is_symlink()
    for file, content in stored.items():
        if file in tables:
            assert pd.read_parquet(moved(file))[list(tables[file])].equals(tables[file])
        else:
            assert moved(file).read_bytes() == content
    scores = pd.read_parquet("data/score").groupby(["system", "split"]).size()
    assert (len(scores), set(scores), len(pd.read_parquet("data/download"))) == (6, {3}, 12)
    now = read_yaml(Path("params.yaml"))
    assert all(values.items() <= now[name].items() for name, values in settings.items())
    with zipfile.ZipFile("latsum-0.1.0.zip") as backup:
        assert {Path(name): backup.read(name) for name in backup.namelist()} == originals

    result = old.latsum("results")
    rouge1 = json.loads(stored[Path("results/metrics.json")])["latent"]["rouge1"]["f"]
    assert f"{rouge1:.2f}" in result.stdout
    assert "latsum 0.1.0 made these results" in result.stderr
    curve = pd.read_parquet("data/models/latent/seed-1/curve.parquet")
    assert latsum.load_table("latent@1").equals(curve)
    sentences = latsum.load_sentences()
    assert sentences.latent_picked.sum() == 9
    assert old.latsum("compare", "latent", "lead3").exit_code == 0
    assert old.latsum("show", sentences.id[0]).exit_code == 0
    assert len(latsum.Summarizer.load("data/models/latent/seed-1")(TEXT).sentences) == 3

    migrated = contents("params.yaml", "dvc.yaml", "dvc.lock", "data")
    assert old.latsum("sync").stderr == ""
    for name in ("records", "score", "totals"):
        shutil.rmtree(f"data/{name}")
    assert old.dvc("checkout", "--allow-missing").returncode == 0
    assert contents("params.yaml", "dvc.yaml", "dvc.lock", "data") == migrated


def test_the_papers_systems_keep_the_recipes_that_the_project_had(old):
    old.latsum("sync")
    params = load_params()
    latent = params["latent"]
    assert (params["extractor"].feedback, latent.feedback) == ("marginal", "marginal")
    assert (latent.alpha, latent.lr, latent.train_sentence_encoder) == (0.5, 0.01, True)
    assert latent.start_from == params["latent_tuned"].start_from == "extract"
    assert not params["compressor"].keeps_place
    assert params.runs["extract_marginal"] == params.runs["latent_control"] == []


def test_a_commit_that_the_old_release_made_is_read_as_a_revision(old):
    expected = pd.read_parquet("data/score/latent/seed-1/test.parquet")
    old.commit()
    old.latsum("sync")
    assert latsum.load_table("score_latent", rev="HEAD")[list(expected)].equals(expected)
    assert old.latsum("results", "--rev", "HEAD").stdout == old.latsum("results").stdout != ""


def test_what_was_stale_before_the_sync_is_stale_after_it(old):
    old.set(latent={"alpha": 0.123})
    old.latsum("sync")
    with pytest.raises(latsum.LatsumError, match=r"latent\.alpha was 0\.5 and is now 0\.123"):
        latsum.load_table("rank_latent")
    assert len(latsum.load_table("rank_extract")) == 3
    with Path("data/sample/test.jsonl").open("a") as corpus:
        corpus.write("\n")
    with pytest.raises(latsum.LatsumError, match="data/sample has changed"):
        latsum.load_table("rank_extract")


def test_a_frozen_old_model_gives_the_scores_that_it_gave(old):
    before = pd.read_parquet("data/rank/latent/seed-1/test.parquet").scores
    old.latsum("sync")
    old.freeze("tokenize", "latent")
    old.run("rank_latent@1")
    for scores, expected in zip(latsum.load_table("rank_latent").scores, before, strict=True):
        assert scores == pytest.approx(expected, rel=1e-5)


@pytest.mark.slow
@pytest.mark.parametrize("in_checkout", [False, True])
def test_the_next_run_renews_every_stage_and_the_old_outputs_stay_in_the_cache(old, in_checkout):
    if in_checkout:  # as after `git pull`, with the params that the user had
        Path(".latsum").unlink()
        theirs = contents("params.yaml", "data/sample")
        shutil.copytree(copy_source(old.folder.with_name("source")), ".", True, dirs_exist_ok=True)
        for file, content in theirs.items():
            file.write_bytes(content)
    cache = contents(".dvc/cache/files")
    said = old.call("python", "-m", "latsum", "sync").stderr
    assert "latent " in old.call("python", "-m", "latsum", "results").stdout
    announced = [line.split()[0] for line in said.splitlines() if line.startswith("  ")]
    assert sorted(old.repro()) == sorted(announced)
    assert old.call("python", "-m", "latsum", "check").stdout == "Every stage is up to date.\n"
    assert cache.items() <= contents(".dvc/cache/files").items()
