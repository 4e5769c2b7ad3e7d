"""After any history of edits, targets, kills and reverts, a project holds a clean run's bytes."""

import json
import random
import re
import shutil
import time

import pytest

from latsum.pipeline.base.files import PACKAGE
from tests.pipeline.processes import until
from tests.pipeline.projects import EACH_KIND, NO_SYSTEM, QUICK

CHEAP_EDITS = [
    ("download", "shard_size", [20, 25, 70]),
    ("tokenize", "input", ["auto", "tokenized"]),
    ("tokenize", "language", ["en", "nl"]),
    ("oracle", "max_sentences", [None, 1]),
    ("predict", "sentences", [2, 3]),
    ("predict", "trigram_blocking", [False, True]),
    ("report", "split", ["test", "validation"]),
    ("runs", "lexrank", [[], [1]]),
]
MODEL_EDITS = [
    ("vocabulary", "size", [1500, 2000]),
    ("embeddings", "dimension", [16, 32]),
    ("extractor", "lr", [0.001, 0.003]),
    ("extractor", "threads", [1, 2]),
    ("compressor", "copying", [False, True]),
    ("rewards", "max_sentences", [5, 50]),
    ("latent", "alpha", [0.1, 0.5]),
    ("latent", "samples", [1, 2]),
    ("latent_compress", "beam_size", [1, 4]),
    ("expect", "start_from", [None, "shipped"]),
    ("expect", "most_sentences", [3, 4]),
    ("refresh", "candidates", [5, 15]),
    ("abstract_rl", "beam_size", [1, 4]),
    ("abstract_ml", "own_words", [0.0, 0.25]),
    ("runs", "expect", [[], [1], [2, 1]]),
]


def check_edits(project, clean, seed, edits, rounds):
    draw = random.Random(seed)
    project.repro()
    first = project.outputs()
    for _ in range(rounds):
        for section, key, values in draw.sample(edits, 3):
            project.set(**{section: {key: draw.choice(values)}})
        project.set(runtime={"workers": draw.randint(1, 3)})
        project.repro()

    shutil.copyfile(project.folder / "params.yaml", clean.folder / "params.yaml")
    clean.set(runtime={"workers": 1})
    clean.repro()
    assert project.outputs() == clean.outputs() != first


@pytest.mark.slow
def test_a_few_edits_to_the_baselines(project, tmp_path):
    project.set(runs=NO_SYSTEM | {"oracle": [1], "lexrank": [1]}, **QUICK)
    check_edits(project, project.copy(tmp_path / "clean"), 1, CHEAP_EDITS, rounds=2)


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(3))
def test_many_edits_to_each_kind_of_system(project, tmp_path, seed):
    project.set(runs=EACH_KIND, **QUICK)
    check_edits(project, project.copy(tmp_path / "clean"), seed, CHEAP_EDITS + MODEL_EDITS, 4)


# Each changes some stage's output: plumbing, a stage, and code far below a stage.
CODE_EDITS = [
    ("pipeline/base/tables.py", 'compression="zstd"', 'compression="snappy"'),
    ("pipeline/base/shards.py", ".read(), split))", ".read().slice(0, 20), split))"),
    ("pipeline/stages/summaries/baselines.py", "min(3,", "min(2,"),
    ("models/extractive/choosing.py", "-np.asarray(scores)", "np.asarray(scores)"),
    ("pipeline/base/tables.py", "FORMAT_VERSION = 2", "FORMAT_VERSION = 2  # a comment"),
]


class History:
    """A project that runs its own copy of the package, which `python -m` prefers."""

    def __init__(self, project, seed, start):
        self.project, self.draw, self.start, self.undoings = project, random.Random(seed), start, []

    def rewrite(self, name, change):
        file = self.project.folder / name
        self.undoings.append((file, old := file.read_text()))
        file.write_text(change(old))

    def edit_params(self):
        self.rewrite("params.yaml", str)
        section, key, values = self.draw.choice(CHEAP_EDITS)
        self.project.set(**{section: {key: self.draw.choice(values)}})

    def edit_code(self):
        name, old, new = self.draw.choice(CODE_EDITS)
        assert old in (PACKAGE / name).read_text()
        self.rewrite(f"latsum/{name}", lambda text: text.replace(old, new))

    def edit_data(self):
        name = f"data/sample/{self.draw.choice(['train', 'test'])}.jsonl"
        self.rewrite(name, lambda text: text.partition("\n")[2])

    def revert(self):
        if self.undoings:
            file, text = self.undoings.pop()
            file.write_text(text)

    def run_a_target(self):
        target = self.draw.choice(["tokenize", "oracle", "predict_lead3@1", "score_lead3@1"])
        # Alone, a stage may rightly refuse a stale input.
        self.project.dvc("repro", *self.draw.choice([[], ["--single-item"]]), target)

    def kill_a_run(self):
        run, stages = self.start(self.project, "dvc", "repro"), self.draw.randint(1, 4)
        until(lambda: run.has_ended or len(re.findall("Running stage", run.output)) >= stages)
        time.sleep(self.draw.uniform(0, 2))
        run.kill()
        # DVC rewrites these two in place. This is the remedy that docs/pipeline.md gives.
        (self.project.folder / ".dvc/tmp/rwlock").unlink(missing_ok=True)
        if re.search(r"dvc.lock'.*(valid|corrupted)", self.project.dvc("status").stderr):
            (self.project.folder / "dvc.lock").unlink()

    def step(self):
        edits = [self.edit_params, self.edit_code, self.edit_data, self.revert]
        for edit in self.draw.choices(edits, k=2):
            edit()
        self.draw.choice([self.run_a_target, self.kill_a_run, self.project.repro])()


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(3))
def test_a_random_history_of_params_code_and_data(project, tmp_path, start, seed):
    project.set(runs=NO_SYSTEM | {"lead3": [1], "lexrank": [1]}, **QUICK)
    shutil.copytree(PACKAGE, project.folder / "latsum")
    for name in ("models", "pipeline", "requirements.lock"):  # so that it is a checkout
        (project.folder / name).touch()
    assert project.call("python", "-m", "latsum", "sync").returncode == 0
    clean, history = project.copy(tmp_path / "clean"), History(project, seed, start)
    project.repro()
    first = project.outputs()
    for _ in range(6):
        history.step()
    project.repro()

    for name in (
        "params.yaml",
        *(file.relative_to(project.folder) for file, _ in history.undoings),
    ):
        shutil.copyfile(project.folder / name, clean.folder / name)
    clean.repro()
    assert project.outputs() == clean.outputs() != first
    assert project.call("python", "-m", "latsum", "check").stdout == "Every stage is up to date.\n"


@pytest.mark.slow
def test_an_earlier_value_comes_back_from_the_run_cache(project):
    project.set(runs=NO_SYSTEM | {"lead": [1]}, **QUICK)
    project.repro()
    first = project.outputs()
    project.set(lead={"sentences": 1})
    assert project.repro() == ["predict_lead@1", "score_lead@1", "report"]
    assert project.outputs() != first

    project.set(lead={"sentences": 3})
    (project.folder / "README.md").write_text("Notes on these runs.")
    assert project.repro() == ["report"]  # git keeps its outputs, so the run cache does not
    assert project.outputs() == first
    assert list(json.loads(project.dvc("status", "--json").stdout)) == ["code"]

    (project.folder / "dvc.lock").unlink()  # as after a kill that cut it short
    assert project.repro() == ["report"]
    assert project.outputs() == first
