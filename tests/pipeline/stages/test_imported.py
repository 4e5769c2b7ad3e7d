"""A user's own function and model, from params.yaml to every reader."""

import json
import re
import shlex
import shutil
import sys
from contextlib import chdir
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from ruamel.yaml import YAML

from latsum import LatsumError, Summarizer, load_experiments, load_sentences, load_table
from latsum.importing import import_target
from latsum.pipeline.staleness import Workspace
from tests.models.tiny_encoder import save_tiny_encoder
from tests.pipeline.environments import ROOT
from tests.pipeline.projects import NO_SYSTEM

EXAMPLES = ROOT / "docs/examples"
GUIDE = (ROOT / "docs/add-a-system.md").read_text()
FOLDER = "data/models/mine/seed-1"
SMALL = {"epochs": 1, "training_documents": 12, "validation_documents": 4}


def add(project, **sections):
    """The project's dvc.yaml knows `rule` as a function and `mine` as a model."""
    project.set(runs={name: [1] for name in sections}, **sections)


def edit(file, old, new):
    text = Path(file).read_text()
    assert old in text
    Path(file).write_text(text.replace(old, new))


def own_stale():
    workspace = Workspace()
    found = filter(None, map(workspace.own_staleness, workspace.stages.values()))
    return {stale.label: stale.cause for stale in found}


@pytest.fixture(scope="module")
def labelled(new_project):
    project = new_project()
    project.set(runs=NO_SYSTEM | {"lead3": [1]}, score={"engine": "fast"})
    project.set(download={"shard_size": 8})
    for name in ("my_function.py", "my_model.py"):
        shutil.copy(EXAMPLES / name, project.folder)
    functions = {name: {"import": "my_function:first_and_last"} for name in ("frequent", "rule")}
    project.set(runs={"frequent": [], "mine": [], "rule": []}, **functions)
    project.set(mine={"import": "my_model:Ranker"})
    with chdir(project.folder):
        assert project.latsum("sync").exit_code == 0
        project.run("download", "tokenize", "oracle")
    return project


@pytest.fixture(scope="module")
def finished(labelled, tmp_path_factory):
    project = labelled.copy(tmp_path_factory.mktemp("own") / "my runs é")
    with chdir(project.folder):
        for block in re.findall(r"```yaml\n(runs:.*?)```", GUIDE, flags=re.S):
            project.set(**YAML(typ="safe").load(block))
        project.set(runs={"mine": [1]}, mine={"epochs": 2, "training_documents": 40})
        project.set(runs={"rule": [1]})
        labels = [label for label, stage in Workspace().stages.items() if stage.system]
        project.run(*labels, "report")
    return project


def copied(project, tmp_path, monkeypatch):
    project = project.copy(tmp_path / "my runs é")
    monkeypatch.chdir(project.folder)
    return project


@pytest.fixture
def project(labelled, tmp_path, monkeypatch):
    return copied(labelled, tmp_path, monkeypatch)


@pytest.fixture
def built(finished, tmp_path, monkeypatch):
    return copied(finished, tmp_path, monkeypatch)


@pytest.mark.parametrize("name", ["my_function.py", "my_model.py"])
def test_the_guide_shows_each_example_whole(name):
    text = (EXAMPLES / name).read_text()
    assert text in GUIDE
    assert text.count("\n") < 30


def test_they_appear_wherever_ours_do(built):
    systems = ["lead3", "frequent", "mine", "rule"]
    assert list(json.loads(Path("results/metrics.json").read_text())) == systems
    id_ = load_table("tokenize").id[0]
    for output in (
        built.latsum("results").stdout,
        built.latsum("show", id_).stdout,
        Path("results/report.html").read_text(),
    ):
        assert all(system in output for system in systems)
    assert built.latsum("compare", "mine", "frequent").exit_code == 0
    assert any(file.name.startswith("mine") for file in Path("results/curves").iterdir())
    loss = load_table("mine").loss.dropna()
    assert loss.tail(3).mean() < loss.head(3).mean()
    assert set(pd.read_parquet("data/rank").system) == set(systems[1:])

    function = import_target("my_function:frequent_words")
    for _, rows in load_sentences().groupby("id"):
        scores = function(list(rows.text), lateness=0.1)
        assert list(rows.frequent_score) == scores
        assert set(rows.sentence[rows.frequent_picked]) == set(
            np.argsort(-np.array(scores), stable=True)[:3]
        )
        assert list(rows.sentence[rows.rule_picked]) == [0, len(rows) - 1]
        assert rows.mine_picked.sum() == 3


def test_a_folder_asks_for_its_class_and_then_picks_as_the_pipeline_did(built):
    Path("text.txt").write_text(load_table("download", "test").document[0])
    sys.modules.pop("my_model", None)
    refused = built.latsum("summarize", "text.txt", "--model", FOLDER)
    assert refused.exit_code == 1
    assert "--class my_model:Ranker" in refused.stderr
    assert "my_model" not in sys.modules

    built.set(runs={"lead3": [], "frequent": []})
    built.run("report")
    command = json.loads(Path("results/best.json").read_text())["command"]
    printed = built.latsum(*shlex.split(command.replace("FILE", "text.txt"))[1:]).stdout
    assert printed.strip() == load_table("predict_mine").original[0]
    kind = import_target("my_model:Ranker")
    summary = Summarizer.load(FOLDER, model_class=kind)(Path("text.txt").read_text())
    assert [sentence.text for sentence in summary.sentences] == printed.splitlines()

    class Other(kind):
        def __init__(self, size):
            super().__init__(size=size + 1)

    for name, wrong, message in [
        (FOLDER, Other, "trained with other code"),
        (FOLDER, print, "no subclass of torch.nn.Module"),
        ("lead3", kind, "needs no class"),
    ]:
        with pytest.raises(LatsumError, match=message):
            Summarizer.load(name, model_class=wrong)
    Path(FOLDER, "model.safetensors").write_bytes(b"\0" * 99)
    with pytest.raises(LatsumError, match=r"damaged, at model\.safetensors"):
        Summarizer.load(FOLDER, model_class=kind)


def test_an_edit_makes_its_own_stages_stale_and_no_other(built):
    edit("my_model.py", "import torch\n", "import torch  # a comment\n")
    assert own_stale() == {}
    edit("my_model.py", "mean(dim=0)", "sum(dim=0)")
    assert own_stale() == dict.fromkeys(
        ["mine@1", "rank_mine@1"], "its code has changed, in my_model.py"
    )
    assert "mine@1 is stale" in built.latsum("results").stderr
    with pytest.raises(LatsumError, match=r"my_model\.py"):
        load_table("score_mine")
    assert len(load_table("score_frequent")) == 15
    edit("my_model.py", "sum(dim=0)", "mean(dim=0)")

    built.set(mine={"buckets": 9})
    assert own_stale()["mine@1"] == "mine.buckets was left out and is now 9"
    edit("params.yaml", "  buckets: 9\n", "")
    edit("params.yaml", "  lateness: 0.1\n", "")
    assert own_stale() == {"rank_frequent@1": "frequent.lateness was 0.1 and is now left out"}
    params = YAML().load(Path("params.yaml"))
    del params["runs"]["frequent"]
    YAML().dump(params, Path("params.yaml"))
    assert own_stale() == {"report": "runs.frequent was [1] and is now []"}
    assert "frequent is off" in built.latsum("check").stderr


def test_a_written_summary_scores_as_the_same_text_from_outside(project):
    Path("prompt.txt").write_text("It isn't new. ")
    code = "def f(sentences):\n    return open('prompt.txt').read() + sentences[1]"
    Path("writer.py").write_text(code)
    table = load_table("tokenize")
    texts = ["It isn't new. " + own[1] for own in table.originals]
    pd.DataFrame({"id": table.id, "summary": texts}).to_csv("same.csv")
    add(
        project,
        rule={"import": "writer:f", "files": ["prompt.txt"]},
        outside={"path": "same.csv"},
    )
    project.run("rank_rule@1", "predict_rule@1", "score_rule@1", "score_outside@1")
    columns = ["summary", "rouge1_f", "rouge2_f", "rougeL_f"]
    assert load_table("score_rule")[columns].equals(load_table("score_outside")[columns])
    Path("prompt.txt").write_text("Other.")
    assert own_stale()["rank_rule@1"] == "prompt.txt has changed"


def test_a_failure_names_the_document_and_the_next_run_goes_on_to_the_same_answers(project):
    Path("flaky.py").write_text(
        "import os, random\n"
        "def f(sentences, seed):\n"
        "    print(seed, file=open('calls', 'a'))\n"
        "    if os.environ.get('FAIL_AT') == sentences[0]:\n"
        "        raise OSError('no answer')\n"
        "    return [random.random() for _ in sentences]\n"
    )
    add(project, rule={"import": "flaky:f"})
    project.set(runs={"rule": [1, 2]})
    project.run("rank_rule@1", "rank_rule@2")
    clean, documents = load_table("rank_rule").scores, load_table("tokenize")
    assert not np.array_equal(clean[0], load_table("rank_rule@2").scores[0])
    assert Path("calls").read_text() == "1\n" * 30 + "2\n" * 30
    shutil.rmtree(".scratch")
    Path("calls").unlink()

    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("FAIL_AT", documents.originals[9][0])
        told = project.latsum("run", "rank_rule@1").stderr
    assert f"flaky:f failed on the test document {documents.id[9]!r}" in told
    assert re.findall(r'File ".*/(.*)", line (\d+)', told) == [("flaky.py", "5")]
    project.run("rank_rule@1")
    assert Path("calls").read_text().count("1") == 30 + 2  # those of the shard that failed
    assert all(map(np.array_equal, clean, load_table("rank_rule").scores))


@pytest.mark.parametrize(
    ("answer", "message"),
    [
        ("None", "it returned None"),
        ("[0, 2]", "it returned 2 numbers"),
        ("[[1.0]] * len(s)", "a list that holds [1.0]"),
        ("[float('nan')] * len(s)", "NaN"),
        ("'text' if len(s[0]) % 2 else [1] * len(s)", "one kind for all"),
        ("exit(0)", "SystemExit"),
    ],
)
def test_an_answer_of_another_kind_is_refused(project, answer, message):
    Path("my_function.py").write_text(f"def f(s):\n    return {answer}")
    add(project, rule={"import": "my_function:f"})
    result = project.latsum("run", "rank_rule@1")
    result = result if result.exit_code else project.latsum("run", "predict_rule@1")
    assert result.exit_code == 1
    assert message in result.stderr


@pytest.mark.parametrize(
    ("name", "section", "message"),
    [
        ("mine", {"import": "my_model.py:Ranker"}, "such as my_model:Ranker"),
        ("mine", {"import": 3}, "such as my_model:Ranker"),
        ("mine", {"import": "my_modle:Ranker"}, "the project has no my_modle.py"),
        ("mine", {"import": "my_model:Rankr"}, "no attribute 'Rankr'"),
        ("mine", {"import": "my_model:Ranker", "epoch": 1}, "unexpected keyword argument 'epoch'"),
        (
            "mine",
            {"import": "my_model:Ranker", "epochs": 0},
            "mine.epochs: Input should be greater",
        ),
        ("mine", {"import": "my_function:Counter"}, "no subclass of torch.nn.Module"),
        (
            "rule",
            {"import": "my_function:first_and_last", "n": 1},
            "unexpected keyword argument 'n'",
        ),
        ("rule", {"import": "my_function:frequent_words", "lateness": float("inf")}, "finite"),
        ("rule", {"import": "my_function:first_and_last", "files": ["x"]}, "rule.files names x"),
        ("other", {"imports": "my_model:Ranker"}, "with the key `import`"),
        ("new", {"import": "my_model:Ranker"}, "Run `latsum sync`"),
        ("../a", {"import": "my_model:Ranker"}, "lower-case letters"),
        ("lexrank", {"import": "my_model:Ranker"}, "Choose another"),
        ("rank_a", {"import": "my_model:Ranker"}, "Choose another"),
    ],
)
def test_a_faulty_section_is_refused_before_anything_runs(project, name, section, message):
    add(project, **{name: section})
    result = project.latsum("run", "code")
    assert result.exit_code == 1
    assert message in result.stderr


def test_sync_follows_a_model_that_becomes_a_function(project):
    add(project, mine={"import": "my_function:first_and_last"})
    assert project.latsum("sync").exit_code == 0
    assert "data/models/mine" not in Path("dvc.yaml").read_text()
    project.run("code")


def test_a_function_takes_a_fitted_length_or_a_budget(built):
    built.set(predict={"sentences": "auto"})
    built.run("predict_frequent@1")
    table = load_table("predict_frequent")
    assert table.picks.map(len).max() == table.length[0]

    built.set(predict={"words": 30}, runs={"lead3": [], "mine": []})
    built.run(
        *(f"{stage}_{name}@1" for name in ("frequent", "rule") for stage in ("predict", "score"))
    )
    for name in ("frequent", "rule"):
        letters = load_table(f"score_{name}").summary.str.count(r"(?<!\S)\w")
        assert 10 < letters.mean() <= 32  # a token may be a part of a word


def test_a_models_error_names_the_one_document_of_its_batch(project):
    documents = load_table("tokenize", "train")
    trap = f"        assert sentence != {documents.sentences[33][0]!r}\n"
    edit("my_model.py", "        ids = [", trap + "        ids = [")
    add(project, mine={"import": "my_model:Ranker", "validation_documents": 2})
    told = project.latsum("run", "mine@1").stderr
    assert f"my_model:Ranker failed on the train document {documents.id[33]!r}:\n" in told
    assert 'my_model.py", line 15, in encode' in told


def test_a_model_sees_no_answer_outside_training_and_may_grow_large(project):
    Path("peek.py").write_text(
        "import torch\n"
        "class Peek(torch.nn.Module):\n"
        "    def __init__(self, max_sentences):\n"
        "        super().__init__()\n"
        "        self.slope, self.most = torch.nn.Parameter(torch.zeros(())), max_sentences\n"
        "    def forward(self, batch):\n"
        "        assert (batch.labels is None) == (batch.references is None) != self.training\n"
        "        assert (batch.mask.size(1) == self.most) == self.training\n"
        "        return self.slope * batch.mask.cumsum(1)\n"
    )
    section = {"import": "peek:Peek", "max_sentences": 2, "lr": 50.0, **SMALL}
    add(project, mine=section)
    project.run("mine@1", "rank_mine@1")
    assert abs(load_table("rank_mine").scores[0][0]) > 3


def test_bertsum_copied_into_a_project_is_the_same_system(project):
    pytest.importorskip("transformers")
    save_tiny_encoder(Path("encoder"))
    shutil.copy(ROOT / "models/compared/bertsum.py", "my_bertsum.py")
    section = {"encoder": "./encoder", "max_tokens": 200, "max_sentences": 4, "lr": 0.01, **SMALL}
    section |= {"layers": 1, "lr_decay": True, "warmup_steps": 1, "clip_norm": 1.0}
    add(project, bertsum=section, mine={"import": "my_bertsum:BertSum", **section})
    project.run("bertsum@1", "rank_bertsum@1", "mine@1", "rank_mine@1")
    ours, copy = (load_table(f"rank_{name}").scores for name in ("bertsum", "mine"))
    assert all(map(np.array_equal, ours, copy))
    Path("encoder/notes.txt").touch()
    assert own_stale()["bertsum@1"] == "./encoder has changed"


@pytest.mark.slow
def test_dvc_reruns_an_edit_to_an_imported_file_on_workers_and_in_experiments(
    project, tmp_path_factory
):
    project.dvc("cache", "dir", "--local", str(tmp_path_factory.mktemp("ascii")))
    Path("weights.py").write_text("SHIFT = 5\n")
    edit("my_function.py", "import Counter\n", "import Counter\nfrom weights import SHIFT\n")
    edit("my_function.py", "+ 5)", "+ SHIFT)")
    project.set(runtime={"workers": 2})
    model = {"import": "my_model:Ranker", **SMALL}
    add(project, frequent={"import": "my_function:frequent_words"}, mine=model)
    assert {"mine@1", "rank_frequent@1"} < set(project.repro())
    edit("weights.py", "\n", "  # a comment\n")
    assert project.repro() == []
    edit("weights.py", "5", "0")
    stages = [f"{stage}_frequent@1" for stage in ("rank", "predict", "score")]
    assert project.repro() == [*stages, "report"]

    project.commit()
    ran = project.dvc("exp", "run", "--temp", "-S", "+frequent.lateness=9.0")
    assert ran.returncode == 0, ran.stderr
    table = load_experiments()
    assert list(table.system) == ["frequent"] * 2
    assert table["frequent.lateness"][1] == 9
    assert table["mean"][0] != table["mean"][1]


@pytest.mark.slow
def test_a_killed_training_ends_as_an_unbroken_one(project, start, tmp_path):
    edit("my_model.py", "import torch\n", "import random\nimport torch\n")
    edit("my_model.py", "labels)\n", "labels) * random.random()\n")
    project.set(runtime={"checkpoint_seconds": 0.1})
    add(project, mine={"import": "my_model:Ranker", "batch_size": 1, "epochs": 2})
    unbroken = project.copy(tmp_path / "unbroken")
    start(unbroken, "latsum", "run", "mine@1").succeeds()
    killed = start(project, "latsum", "run", "mine@1")
    killed.until(lambda: list(Path(".scratch").glob("mine@1/*/checkpoint.pt")))
    killed.kill()
    assert "Going on from step" in start(project, "latsum", "run", "mine@1").succeeds()
    weights = f"{FOLDER}/model.safetensors"
    assert Path(weights).read_bytes() == (unbroken.folder / weights).read_bytes()
