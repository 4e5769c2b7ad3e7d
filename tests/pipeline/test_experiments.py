"""The DVC commands that docs/experiments.md shows."""

import json
import re

import pytest

import latsum
from tests.pipeline.projects import NO_SYSTEM, QUICK, Project


@pytest.fixture(scope="module")
def _committed(new_project):
    project = new_project()
    project.set(runs=NO_SYSTEM | {"lead": [1]}, lead={"sentences": 3}, **QUICK)
    project.repro()
    project.commit()
    return project


@pytest.fixture
def committed(_committed, tmp_path):
    return _committed.copy(tmp_path / "committed")


def dvc(project, *arguments):
    result = project.dvc(*arguments)
    assert result.returncode == 0, result.stdout + result.stderr
    return result.stdout


def sweep(project, section, key, values):
    """Each value's metrics."""
    dvc(project, "exp", "run", "--queue", "-S", f"{section}.{key}={values}")
    dvc(project, "exp", "run", "--run-all")
    (experiments,) = (
        row["experiments"] for row in json.loads(dvc(project, "exp", "show", "--json"))[1:]
    )
    runs = [experiment["revs"][0]["data"] for experiment in experiments]
    return {
        run["params"]["params.yaml"]["data"][section][key]: run["metrics"][
            "results/validation.json"
        ]["data"]
        for run in runs
    }


def latent_models(project):
    """The distinct hashes of LATENT's model among the experiments."""
    commits = project.call("git", "for-each-ref", "--format=%(objectname)", "refs/exps").stdout
    locks = (project.call("git", "show", f"{commit}:dvc.lock").stdout for commit in commits.split())
    return {re.search(r"models/latent/seed-1\n.*\n +md5: (\S+)", lock)[1] for lock in locks}


def test_an_experiment_shows_in_the_metrics_and_checkout_undoes_it(committed):
    before = committed.outputs()
    dvc(committed, "exp", "run", "-S", "lead.sentences=1")
    changes = json.loads(dvc(committed, "metrics", "diff", "--json"))["results/validation.json"]
    assert changes["lead"]["new"] < changes["lead"]["old"]

    committed.call("git", "checkout", ".")
    dvc(committed, "checkout")
    assert committed.outputs() == before


@pytest.mark.slow
def test_a_queued_sweep(committed):
    metrics = sweep(committed, "lead", "sentences", "1,2")
    assert metrics[1]["lead"] < metrics[2]["lead"]


@pytest.mark.slow
def test_a_queued_sweep_of_alpha_equals_plain_runs_and_plots(project, tmp_path):
    # DVC's queue needs the cache at an ASCII path, which this project's own is not.
    dvc(project, "cache", "dir", "--local", tmp_path / "cache")
    project.set(runs=NO_SYSTEM | {"extract": [1], "latent": [1]}, **QUICK)
    project.set(latent={"lr": 1.0, "epochs": 3})
    project.repro()
    project.commit()
    metrics = sweep(project, "latent", "alpha", "0.0,1.0")
    assert set(latsum.load_experiments("latent")["latent.alpha"][1:]) == {0, 1}
    assert len(latent_models(project)) == 2  # on fifteen documents, their scores may be the same
    project.set(latent={"alpha": 1.0})
    assert "latent@1" not in project.repro()  # the sweep has filled the run cache
    assert json.loads((project.folder / "results/validation.json").read_text()) == metrics[1]
    dvc(project, "plots", "show")
    assert "latent-1-reward" in (project.folder / "dvc_plots/index.html").read_text()


def test_a_fresh_clone_pulls_everything_and_has_nothing_to_run(committed, tmp_path):
    dvc(committed, "remote", "add", "--default", "store", tmp_path / "store")
    committed.commit()
    dvc(committed, "push", "--run-cache")

    committed.call("git", "clone", ".", tmp_path / "clone")
    clone = Project(tmp_path / "clone")
    dvc(clone, "pull", "--run-cache")
    assert clone.outputs() == committed.outputs()
    assert clone.repro() == []


@pytest.mark.slow
def test_checkout_brings_back_the_outputs_of_a_stage_that_failed(committed):
    before = committed.outputs()
    committed.set(download={"document_column": "body"})
    assert committed.dvc("repro").returncode != 0
    assert not (committed.folder / "data/download").exists()
    dvc(committed, "checkout")
    assert committed.outputs() == before
