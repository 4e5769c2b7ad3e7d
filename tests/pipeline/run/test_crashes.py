"""Kills and other disasters lose no work, and change no result."""

import os
import random
import re
import resource
import shutil
import signal
import time
from contextlib import chdir
from pathlib import Path

import psutil
import pytest

from latsum.pipeline.base.files import PACKAGE
from tests.pipeline.processes import until
from tests.pipeline.projects import EACH_KIND, NO_SYSTEM, QUICK

STEPS_IN_AN_EPOCH = 70


@pytest.fixture(scope="module")
def _prepared(new_project):
    """Only the training is left."""
    project = new_project()
    project.set(runs=NO_SYSTEM | {"expect": [1]}, **QUICK)
    project.set(expect={"epochs": 2, "batch_size": 1}, runtime={"checkpoint_seconds": 0.1})
    project.repro("oracle")
    return project


@pytest.fixture
def prepared(_prepared, tmp_path):
    return _prepared.copy(tmp_path / "prepared")


@pytest.fixture(scope="module")
def unbroken(_prepared, tmp_path_factory):
    project = _prepared.copy(tmp_path_factory.mktemp("unbroken") / "project")
    with chdir(project.folder):
        project.run("expect@1")
    return model_of(project)


def model_of(project):
    folder = project.folder / "data/models/expect/seed-1"
    return {file.name: file.read_bytes() for file in folder.iterdir()}


def checkpoints(project):
    return list(project.folder.glob(".scratch/expect@1/*/checkpoint.pt"))


def in_mid_training(project, start):
    run = start(project, "dvc", "repro", "expect@1")
    run.until(lambda: checkpoints(project))
    return run


def test_a_killed_training_goes_on_in_mid_epoch_to_the_same_model(prepared, start, unbroken):
    in_mid_training(prepared, start).kill()
    output = start(prepared, "dvc", "repro", "expect@1").succeeds()
    assert 0 < int(re.search(r"Going on from step (\d+)", output)[1]) < 2 * STEPS_IN_AN_EPOCH
    assert model_of(prepared) == unbroken


@pytest.mark.slow
def test_ctrl_c_and_then_a_damaged_checkpoint(prepared, start):
    run = in_mid_training(prepared, start)
    run.signal_all(signal.SIGINT)
    assert "The stage expect@1 was interrupted" in run.fails()
    assert "expect@1" not in (prepared.folder / "dvc.lock").read_text()

    (checkpoint,) = checkpoints(prepared)
    checkpoint.write_bytes(checkpoint.read_bytes()[:-1000])
    output = start(prepared, "dvc", "repro", "expect@1").fails()
    assert f"{checkpoint.relative_to(prepared.folder)} is damaged. Delete it" in output


@pytest.mark.slow
def test_an_edit_of_the_code_publishes_nothing_and_loses_nothing(prepared, start, unbroken):
    # `python -m` prefers this copy to the installed package.
    shutil.copytree(PACKAGE, prepared.folder / "latsum")
    start(prepared, "latsum", "sync").succeeds()
    source = prepared.folder / "latsum/models/expect/network.py"

    run, code = start(prepared, "latsum", "run", "expect@1"), source.read_text()
    run.until(lambda: checkpoints(prepared))
    source.write_text(f"{code}# An edit.\n")
    assert "models/expect/network.py, changed while it ran" in run.fails()
    assert not (prepared.folder / "data/models/expect").exists()

    source.write_text(code)
    output = start(prepared, "latsum", "run", "expect@1").succeeds()
    assert f"Going on from step {2 * STEPS_IN_AN_EPOCH}" in output
    assert model_of(prepared) == unbroken


def test_a_loss_that_is_not_finite(prepared, monkeypatch):
    monkeypatch.chdir(prepared.folder)
    prepared.set(expect={"optimizer": "sgd", "lr": 1e30})
    result = prepared.latsum("run", "expect@1")
    assert result.exit_code == 1
    assert (
        "no longer finite. No model was saved. The learning rate, `lr`, is 1e+30" in result.stderr
    )


@pytest.mark.parametrize(("stage", "workers"), [("tokenize", 1), ("tokenize", 2), ("expect@1", 1)])
def test_a_disk_with_no_room(prepared, stage, workers):
    def little_room():
        resource.setrlimit(resource.RLIMIT_FSIZE, (10_000, 10_000))

    prepared.set(runtime={"workers": workers})
    shutil.rmtree(prepared.folder / ".scratch")
    result = prepared.call("python", "-B", "-m", "latsum", "run", stage, preexec_fn=little_room)
    assert result.returncode == 1
    assert "File too large" in result.stderr
    assert "Traceback" not in result.stderr
    assert not list(prepared.folder.glob(".scratch/**/*partial*"))


@pytest.mark.parametrize("victim", ["worker", "run"])
def test_a_death_among_local_workers_leaves_no_process_behind(project, start, victim):
    project.set(download={"shard_size": 1}, runtime={"workers": 2})
    project.run("download")
    run = start(project, "latsum", "run", "tokenize")
    run.until(lambda: list(Path(".scratch/tokenize").rglob("*.parquet")))
    children = psutil.Process(run.process.pid).children()
    workers = [child for child in children if "--multiprocessing-fork" in child.cmdline()]
    assert len(workers) == 2

    os.kill(workers[0].pid if victim == "worker" else run.process.pid, signal.SIGKILL)
    assert ("A worker died in tokenize" in run.fails()) == (victim == "worker")
    until(lambda: not any(map(is_working, workers)))


def is_working(process):
    try:
        return process.status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False


@pytest.mark.slow
def test_fifty_seeded_kills(project, start, tmp_path):
    project.set(runs=EACH_KIND, **QUICK, runtime={"checkpoint_seconds": 0.1})
    project.set(**{name: {"epochs": 3} for name in ("extractor", "latent", "expect")})
    whole = project.copy(tmp_path / "whole")
    output = start(whole, "dvc", "repro").succeeds()
    seconds = {stage: float(took) for stage, took in re.findall(r"(\S+) took (\S+) s", output)}

    draw, kills, rounds = random.Random(0), 0, 0
    while kills < 50:
        rounds += 1
        broken = project.copy(tmp_path / f"broken-{rounds}")
        while True:
            broken.set(runtime={"workers": draw.randint(1, 2)})
            run = start(broken, "dvc", "repro")
            if kills < 50 and kill_at_random(run, seconds, draw):
                kills += 1
            elif run.exit_status() == 0:
                break
            else:
                delete_what_dvc_cut_short(broken, run.output)
        assert broken.outputs() == whole.outputs()


def delete_what_dvc_cut_short(project, output):
    """DVC rewrites these two in place. This is the remedy that docs/pipeline.md gives."""
    errors = {".dvc/tmp/rwlock": r"rwlock'.*corrupted", "dvc.lock": r"dvc.lock'.*(valid|corrupted)"}
    damaged = [file for file, error in errors.items() if re.search(error, output)]
    assert damaged, output
    (project.folder / damaged[0]).unlink()


def kill_at_random(run, seconds, draw):
    """In one of the next stages, at any moment from its start to DVC's record of it."""
    place = draw.choice([0, 0, 1])

    def begun():
        return re.findall(r"Running stage '(.*)'", run.output)[place:]

    until(lambda: begun() or run.has_ended)
    if not run.has_ended:
        time.sleep(draw.uniform(0, seconds[begun()[0]] + 1.5))
    if run.has_ended:
        return False
    run.kill()
    return True
