"""The systems that the paper compares with, from the sample to the table."""

import json
import re
import shlex
from pathlib import Path

import pandas as pd
import pytest

from latsum.models.compared.abstract import Abstract
from latsum.pipeline.stages.compared.new_model import new_model
from latsum.pipeline.stages.compared.writers import NewWriterParams
from latsum.pipeline.stages.corpus.tokenized import TextParams
from tests.pipeline.environments import ROOT
from tests.pipeline.projects import COMPARED, NO_SYSTEM, QUICK, WRITERS


@pytest.mark.slow
def test_one_repro_makes_the_table_and_a_new_beam_retrains_nothing(project):
    """In CI, test_tracking.py runs each of these stages."""
    assert project.latsum("preset", "table-cpu").exit_code == 0
    on = [*COMPARED, "outside"]
    project.set(runs=NO_SYSTEM | {system: [1] for system in on}, **QUICK)
    project.repro()

    assert list(json.loads(Path("results/metrics.json").read_text())) == [*COMPARED, "outside_test"]
    curves = {file.name.partition("-")[0] for file in Path("results/curves").iterdir()}
    assert curves == {*COMPARED, "pointer", "abstract_ml"}
    for system in WRITERS:
        summaries = pd.read_parquet(f"data/predict/{system}/seed-1/test.parquet").summary
        assert summaries.map(lambda text: 0 < len(text.split()) <= 15).all()
        assert not summaries.str.contains("<").any()
    page = (ROOT / "docs/tables.md").read_text()
    for file in Path("data").rglob("*.parquet"):
        stage = file.parts[1].removesuffix(".parquet")
        section = re.search(rf"^## {stage}\n(.*?)(^## |\Z)", page, flags=re.M | re.S)[1]
        assert set(pd.read_parquet(file)) - {"split", "system", "seed"} <= set(
            re.findall(r"`(\w+)`", section)
        ), file

    best = json.loads(Path("results/best.json").read_text())
    assert best["system"] in set(COMPARED) - set(WRITERS)
    command = shlex.split(best["command"].replace("FILE", str(ROOT / "docs/examples/flood.txt")))
    assert len(project.latsum(*command[1:]).stdout.splitlines()) == 3

    project.set(abstract={"beam_size": 1, "max_words": 12})
    assert project.repro() == ["predict_abstract@1", "score_abstract@1", "report"]


def test_a_new_models_input_and_output_vectors_start_equal(project):
    project.run("download", "tokenize")
    model = new_model(Abstract, NewWriterParams(), TextParams(), Path("data/tokenize"))
    assert model.embedding.table.weight.equal(model.output_vectors.table.weight)


def test_the_mixed_system_names_the_pretraining_that_it_needs(project):
    project.set(runs={"abstract_ml_rl": [1]})
    assert "builds on the same seed of runs.abstract_rl" in project.latsum("check").stderr
