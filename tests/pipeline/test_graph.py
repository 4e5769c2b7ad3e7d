import subprocess
import sys
from pathlib import Path

from latsum.pipeline.graph import active_stages, makers
from tests.pipeline.projects import NO_SYSTEM


def test_every_input_is_made_by_an_earlier_stage():
    runs = {system: [1, 2] for system in NO_SYSTEM}
    stages, made = active_stages(runs, metrics=["repetition", "bertscore"]), []
    for place, stage in enumerate(stages):
        for path in stage.input_paths():
            assert any(Path(output).is_relative_to(path) for output in made), (stage.label, path)
        assert makers(stage, stages) == makers(stage, stages[:place])
        assert not set(stage.output_paths()) & set(made)
        made += stage.output_paths()


def test_a_seed_builds_on_its_own_seed_alone():
    stages = {stage.label: stage for stage in active_stages(NO_SYSTEM | {"lead3": [1, 10]})}
    found = makers(stages["score_lead3@1"], list(stages.values()))
    assert [stage.label for stage in found] == ["tokenize", "predict_lead3@1"]


def test_lead3_alone_needs_no_model_stage():
    expected = ["download", "tokenize", "oracle", "predict_lead3@1", "score_lead3@1", "report"]
    assert [stage.label for stage in active_stages(NO_SYSTEM | {"lead3": [1]})] == expected


def test_the_start_of_a_stage_imports_nothing_heavy():
    script = "import sys, latsum.pipeline.run.runner; print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True).stdout
    assert "luigi" in loaded.split()
    assert not {"torch", "numba", "pandas", "matplotlib", "dvc"} & set(loaded.split())
