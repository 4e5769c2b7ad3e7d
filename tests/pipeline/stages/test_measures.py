"""`score.metrics`: latsum's other measures and the user's own, as stages and as columns."""

import json
import re
import shutil
from pathlib import Path

import pandas as pd
import pytest

import latsum
from latsum.errors import LatsumError
from latsum.measures.catalogue import Choice
from latsum.measures.measure import Texts
from latsum.pipeline.graph import stage_named
from latsum.pipeline.params import check_params
from latsum.pipeline.stages.evaluation import measure
from latsum.pipeline.staleness import Workspace
from latsum.rouge.engines import score
from latsum.rouge.variants import Variant
from tests.conftest import ROOT
from tests.measures.tiny_models import save_tiny_model
from tests.pipeline.projects import NO_SYSTEM

EXAMPLE = ROOT / "docs/examples/my_measure.py"
NOVELTY = {"import": "my_measure:novel_ngrams", "n": 1}
COUNTING = """
from pathlib import Path

def tokens(summary, references, document, key):
    with open("calls.txt", "a") as calls:
        print(document[:40], file=calls)
    if Path("fault.txt").exists() and Path("fault.txt").read_text() == document:
        return 1 / 0
    return len(summary.split())
"""


def set_up(project):
    shutil.copy(EXAMPLE, ".")
    project.set(runs=NO_SYSTEM | {"lead3": [1]}, novelty=NOVELTY, predict={"plotted_words": []})
    project.set(score={"engine": "fast", "metrics": ["repetition", "novelty"]})


@pytest.fixture(scope="module")
def _finished(new_project):
    project = new_project()
    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(project.folder)
        set_up(project)
        project.set(runs={"outside": [1]}, score={"su4": True, "limit_words": 20, "sample": 10})
        test = pd.read_json("data/sample/test.jsonl", lines=True)
        Path("outside").mkdir()
        # Two of its four trigrams are repeats, and one of its three tokens is in no document.
        test.assign(summary="the zzz the zzz the zzz .").to_csv("outside/stutter.csv")
        test.assign(summary=test.highlights)[:6].to_csv("outside/paid.csv")
        project.run_all()
    return project


@pytest.fixture
def finished(_finished, tmp_path, monkeypatch):
    project = _finished.copy(tmp_path / "copy")
    monkeypatch.chdir(project.folder)
    return project


def stale():
    workspace = Workspace()
    return {label for label, stage in workspace.stages.items() if workspace.own_staleness(stage)}


def test_each_measure_is_a_column_everywhere_and_is_signed(finished):
    assert len(EXAMPLE.read_text().splitlines()) < 30
    metrics = json.loads(Path("results/metrics.json").read_text())
    own = metrics["outside_stutter"]["measures"]
    assert (own["repetition"]["mean"], own["novelty"]["mean"]) == (50, 33.3333)
    assert own["novelty"]["documents"] == 10
    assert metrics["lead3"]["measures"]["novelty"]["high"] == 0  # an extract has no new word

    results = finished.latsum("results")
    assert re.search(r"ROUGE-SU4 +Tokens +Repetition +novelty\n", results.stdout)
    assert re.search(r"outside_stutter .* 50.00 +33.33\n", results.stdout)
    files = (Path("results", name).read_text() for name in ("table.md", "table.csv", "report.html"))
    for text in (results.output, *files):
        assert "33.33" in text
        assert "my_measure:novel_ngrams|n:1|" in text
    assert "50.00 (50.00--50.00) & 33.33" in Path("results/table.tex").read_text()

    printed = finished.latsum("compare", "outside_stutter", "lead3", "--format", "json").stdout
    gains = json.loads(printed)
    assert [gains[name]["verdict"] for name in ("repetition", "novelty")] == ["worse", "higher"]
    assert [gains[name]["documents"] for name in ("rougeSU4", "novelty")] == [15, 10]
    assert "my_measure:novel_ngrams" in printed
    assert "<b>-33.33</b> <i>lower</i>" in Path("results/report.html").read_text()

    table = latsum.load_table("score_outside", "stutter/test")
    assert table.repetition.dropna().tolist() == [50] * 10
    assert table.attrs["signatures"]["novelty"] == own["novelty"]["signature"]
    assert table.novelty.isna().equals(latsum.load_table("score_lead3").novelty.isna())
    every = pd.read_parquet("data/measures").query("split == 'test' and measure == 'novelty'")
    paid = table.novelty[:6].count()
    counts = {"lead3": 10, "outside_stutter": 10, "outside_paid": paid}
    assert every.system.value_counts().to_dict() == counts
    beside = metrics["outside_paid"]["same_documents"]["lead3"]["measures"]
    assert 0 < beside["novelty"]["documents"] == paid < 10


def test_su4_and_the_limit_are_the_scripts_on_the_split_and_on_a_part(finished):
    metrics = json.loads(Path("results/metrics.json").read_text())
    table = latsum.load_table("score_lead3")
    beside = metrics["outside_paid"]["same_documents"]
    for row, own in ((metrics["lead3"], table), (beside["lead3"], table[:6])):
        texts = own.summary.tolist(), list(map(list, own.references))
        expected = score(*texts, "perl", "en", Variant(su4=True, limit_words=20)).report()
        assert (row["rouge2"], row["rougeSU4"]) == (expected["rouge2"], expected["rougeSU4"])
    assert pd.read_csv("results/table.csv").rougeSU4_recall_low.notna().all()


def test_an_edit_reruns_its_own_measure_and_nothing_else(finished):
    novelty = {"measure_lead3@novelty-1", "measure_outside@novelty-1"}
    code = Path("my_measure.py")
    code.write_text(f"# A comment.\n{EXAMPLE.read_text()}")
    assert stale() == set()
    code.write_text(EXAMPLE.read_text().replace("100", "1"))
    assert stale() == novelty
    assert "my_measure.py" in finished.latsum("compare", "lead3", "outside_paid").stderr
    with pytest.raises(LatsumError, match="measure_lead3@novelty-1 is stale"):
        latsum.load_table("score_lead3")
    shutil.copy(EXAMPLE, ".")
    finished.set(novelty={"n": 2}, bertscore={"model": "another"})
    assert stale() == novelty

    finished.set(novelty={"n": 1}, second=NOVELTY, score={"metrics": ["second", "novelty"]})
    assert stale() == {"measure_lead3@second-1", "measure_outside@second-1", "report"}
    assert all(stage_named(label) is stage for label, stage in Workspace().stages.items())


def test_a_fault_names_its_document_and_finished_shards_are_kept(project, monkeypatch):
    monkeypatch.setattr(measure, "_SMALLEST_SHARD", 1)
    set_up(project)
    Path("counting.py").write_text(COUNTING)
    project.set(score={"metrics": ["size"]}, size={"import": "counting:tokens", "key": "secret"})
    project.run("download", "tokenize", "predict_lead3@1", "score_lead3@1")
    documents = latsum.load_table("tokenize")
    Path("fault.txt").write_text("\n".join(documents.sentences[7]))
    failed = project.latsum("run", "measure_lead3@size-1")
    assert failed.exit_code == 1
    assert f"counting:tokens failed on the test document {documents.id[7]!r}" in failed.stderr
    assert re.search(r'counting.py", line 8, in tokens\n +return 1 / 0', failed.stderr)

    Path("fault.txt").unlink()
    project.run("measure_lead3@size-1")
    assert len(Path("calls.txt").read_text().splitlines()) == 30 + 1
    table = latsum.load_table("score_lead3")
    assert table["size"].tolist() == table.summary.str.split().map(len).tolist()
    assert "secret" not in table.attrs["signatures"]["size"]

    for number, answer in enumerate(["None", "'3'", "float('nan')", "[1, 2]"]):
        Path(f"wrong{number}.py").write_text(f"def tokens(a, b, c, key): return {answer}")
        project.set(size={"import": f"wrong{number}:tokens"})
        assert "one finite number" in project.latsum("run", "measure_lead3@size-1").stderr
    project.set(size={"kye": 1})
    assert "'kye'" in project.latsum("check").stderr


def test_a_models_folder_is_watched_and_its_measure_gets_the_right_texts(finished):
    for folder, options in {"encoder": {}, "nli": {"labels": ["entailment", "neutral"]}}.items():
        Path(folder).mkdir()
        save_tiny_model(Path(folder), **options)
    finished.set(runs={"outside": []}, score={"metrics": ["bertscore", "entailment"], "sample": 2})
    finished.set(bertscore={"model": "./encoder", "layer": 1}, entailment={"model": "./nli"})
    finished.run("measure_lead3@bertscore-1", "measure_lead3@entailment-1")
    table = latsum.load_table("score_lead3").dropna()
    documents = latsum.load_table("tokenize").sentences[table.index].map("\n".join)
    texts = Texts([*table.id], [*table.summary], [*map(list, table.references)], [*documents])
    for choice in (Choice("bertscore", "./encoder:1"), Choice("entailment", "./nli")):
        for name, values in choice.load("en", "cpu").score(texts).items():
            assert table[name].tolist() == pytest.approx(values.tolist(), abs=1e-3)
    assert "encoder" in table.attrs["signatures"]["bertscore_f"]
    Path("encoder/notes.txt").write_text("Any change counts.")
    assert stale() == {"measure_lead3@bertscore-1", "report"}


@pytest.mark.parametrize(
    ("sections", "message"),
    [
        ({"score": {"metrics": ["bleu"]}}, "no measure 'bleu'. Choose from bertscore"),
        ({"score": {"metrics": ["bertscore:roberta-base"]}}, "as bertscore.model"),
        ({"score": {"metrics": ["repetition"] * 2}}, "listed twice"),
        ({"score": {"metrics": ["summary"]}, "summary": NOVELTY}, "a column of that name"),
        ({"score": {"metrics": ["repetition"]}, "repetition": NOVELTY}, "a column of that name"),
        ({"score": {"limit_words": 5, "limit_bytes": 5}}, "Leave one out"),
        ({"score": {"engine": "rouge-score", "su4": True}}, "no ROUGE-SU4"),
    ],
)
def test_faulty_params_are_refused(sections, message):
    with pytest.raises(LatsumError, match=message):
        check_params({"runs": {"lead3": [1]}, **sections})


@pytest.mark.slow
def test_dvc_runs_only_the_measure_that_is_added_or_edited(project):
    set_up(project)
    project.set(score={"metrics": ["repetition"]})
    assert "measure_lead3@repetition-1" in project.repro()
    project.set(score={"metrics": ["novelty", "repetition"]})
    assert project.repro() == ["measure_lead3@novelty-1", "report"]
    Path("my_measure.py").write_text(EXAMPLE.read_text().replace("100 *", "1 + 100 *"))
    assert project.repro() == ["measure_lead3@novelty-1", "report"]
    project.commit()
    project.set(score={"metrics": ["repetition"]})
    assert project.repro() == ["report"]
    assert "novelty" not in project.latsum("results").output
    assert re.search(r"lead3 .* 1.00", project.latsum("results", "--rev", "HEAD").stdout)
