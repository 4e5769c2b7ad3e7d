import subprocess
from pathlib import Path

import pytest
from ruamel.yaml import YAML

from latsum.pipeline.base.shards import ShardedStage
from latsum.pipeline.code import PACKAGE, code_files
from latsum.pipeline.graph import STAGES, active_stages
from latsum.pipeline.project.dvc_file import render_dvc_file
from latsum.pipeline.project.init import TEMPLATE
from latsum.pipeline.runs import Runs
from latsum.pipeline.systems import SYSTEM_STAGES
from tests.pipeline.projects import TRAINED, WRITERS

ROOT = Path(__file__).parents[2]
WRITER_TRAINERS = ["pointer", "abstract_ml", *WRITERS]
WRITING = [f"predict_{system}" for system in WRITERS]


def test_the_committed_dvc_file_is_current():
    assert (ROOT / "dvc.yaml").read_text() == render_dvc_file(in_checkout=True), "run `latsum sync`"


def test_a_stage_that_reads_a_whole_section_names_no_key_that_a_project_may_leave_out():
    stages = YAML(typ="safe").load(render_dvc_file(in_checkout=True))["stages"]
    for name in ("extractor", "rewards", "extract_cnn", "summarunner"):
        assert name in stages[name]["do"]["params"]


def test_the_committed_params_are_those_of_a_new_project():
    if subprocess.run(["git", "diff", "--quiet", "HEAD", "params.yaml"], cwd=ROOT).returncode:
        pytest.skip("params.yaml has edits of your own")
    assert (ROOT / "params.yaml").read_text() == (TEMPLATE / "params.yaml").read_text()


def test_every_input_is_made_by_an_earlier_stage():
    made = []
    for stage in active_stages(Runs(**{system: [1, 2] for system in SYSTEM_STAGES})):
        for path in stage.input_paths():
            assert any(Path(output).is_relative_to(path) for output in made), (stage.label, path)
        assert not set(stage.output_paths()) & set(made)
        made += stage.output_paths()


def test_lead3_alone_needs_no_model_stage():
    runs = Runs(**{system: [] for system in SYSTEM_STAGES} | {"lead3": [1]})
    expected = ["download", "tokenize", "oracle", "predict_lead3@1", "score_lead3@1", "report"]
    assert [stage.label for stage in active_stages(runs)] == expected


@pytest.mark.parametrize(
    ("file", "stages"),
    [
        ("models/paper/latent.py", {"latent", "latent_tuned"}),
        (
            "models/paper/compress.py",
            {"compressor", "rewards", "predict_latent_compress", "report"},
        ),
        ("models/nn/beam_search.py", {"predict_latent_compress", *WRITER_TRAINERS, *WRITING}),
        ("models/nn/training.py", {*TRAINED, "pointer", "abstract_ml"}),
        ("models/compared/summarunner.py", {"summarunner", "rank_summarunner"}),
        ("models/compared/abstract.py", {"abstract", "predict_abstract"}),
        ("models/compared/abstract_rl.py", {"abstract_ml", *WRITERS[2:], *WRITING[2:]}),
        ("models/extractive/centrality.py", {"predict_lexrank", "predict_textrank"}),
        ("text/words.py", {"tokenize", "score_outside"}),
        ("rouge/StockPerl.pm", {f"score_{system}" for system in SYSTEM_STAGES}),
        ("pipeline/report/templates/page.css", {"report"}),
        ("pipeline/runner.py", set()),
        ("pipeline/workers/worker.py", set()),
        ("shipped/README.md", set()),
    ],
)
def test_a_file_is_watched_by_the_stages_that_use_it(file, stages):
    assert (PACKAGE / file).exists()
    watching = {stage.fill(stage.name) for stage in STAGES if PACKAGE / file in code_files(stage)}
    assert watching == stages


def test_a_stage_watches_the_tables_that_only_its_base_class_reads():
    class Bare(ShardedStage):
        pass

    assert code_files(Bare()) == [PACKAGE / "pipeline" / f for f in ("table_stage.py", "tables.py")]


def test_only_its_own_systems_watch_expects_code_and_the_shipped_weights():
    def watching(folder):
        return {
            stage.system
            for stage in STAGES
            if any(file.is_relative_to(PACKAGE / folder) for file in code_files(stage))
        }

    assert watching("models/expect") == {"expect", "shipped"}
    assert {"shipped"} <= watching("shipped") <= {"expect", "shipped"}
