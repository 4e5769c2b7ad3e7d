"""After any edits, a project holds what a clean run of its params gives."""

import json
import random
import shutil

import pytest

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
    assert json.loads(project.dvc("status", "--json").stdout) == {}

    (project.folder / "dvc.lock").unlink()  # as after a kill that cut it short
    assert project.repro() == ["report"]
    assert project.outputs() == first
