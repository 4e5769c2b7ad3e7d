import os
import random
import subprocess
import sys
import tempfile
import time

import numpy as np
import pytest
from rouge_score.rouge_scorer import RougeScorer

from latsum.errors import LatsumError
from latsum.rouge.engines import ENGINES, check_engine, score
from latsum.rouge.fast import score_documents
from tests.rouge.random_text import table

RAIN, CREWS = "Rain closed the road.", "Crews fixed the bridge."
CASES = {
    "swapped lines": (f"{RAIN}\n{CREWS}", f"{CREWS}\n{RAIN}", [1, 0.85714, 1]),
    "less-than sign": (
        "Pressure < 5 bar stops the pump.",
        "Pressure under 5 bar stops the pump.",
        [0.92308, 0.72727, 0.92308],
    ),
    "irregular forms": ("The children went home.", "The child goes home.", [1, 1, 1]),
    "step 4 of the stemmer": (
        "The agreement was possibly accidental.",
        "They agree on a possible accident.",
        [0.36363, 0.22222, 0.36363],
    ),
    "empty summary": ("", "The pump failed.", [0, 0, 0]),
    "summary without tokens": ("...", "The pump failed.", [0, 0, 0]),
    "reference without tokens": ("The pump failed.", "...", [0, 0, 0]),
    "long summary": (
        " ".join(f"w{i}" for i in range(5000)),
        " ".join(f"w{i}" for i in range(50)),
        [0.0198, 0.01941, 0.0198],
    ),
    "Cyrillic": ("Насос сломался 5 мая.", "Кошка спала 5 часов.", [1, 0, 1]),
    "no sentence breaks": (f"{RAIN} {CREWS}", f"{CREWS} {RAIN}", [1, 0.85714, 0.5]),
    "identical text": ("R&D can't pay €4,200 (net).", "R&D can't pay €4,200 (net).", [1, 1, 1]),
}


@pytest.mark.parametrize("engine", ["perl", "fast"])
@pytest.mark.parametrize("case", CASES)
def test_known_scores(case, engine):
    summary, reference, expected = CASES[case]
    scores = score([summary], [[reference]], engine)
    assert scores.per_document[0, :, 2].tolist() == expected
    assert scores.average[:, 2].tolist() == expected


@pytest.mark.parametrize("engine", ENGINES)
def test_an_empty_summary_stays_in_the_average(engine):
    row = score(["", RAIN], [[RAIN], [RAIN]], engine).report()["rouge1"]
    assert (row["low"], row["f"], row["high"]) == (0, pytest.approx(50, abs=3), 100)


@pytest.mark.parametrize("engine", ["perl", "fast"])
def test_references_are_pooled(engine):
    scores = score(["a b c"], [["a b", "a x y z w"]], engine)
    # 2 + 1 hits, of 2 × 3 summary words and 2 + 5 reference words.
    expected = {"f": 46.154, "low": 46.154, "high": 46.154, "precision": 50, "recall": 42.857}
    assert scores.report()["rouge1"] == expected
    assert list(scores.report()) == ["rouge1", "rouge2", "rougeL", "signature"]
    assert scores.signature.startswith(f"ROUGE-1.5.5 (official)|engine:{engine}|")
    columns = {name: values.tolist() for name, values in scores.columns().items()}
    assert columns == {
        **{"rouge1_precision": [50], "rouge1_recall": [42.857], "rouge1_f": [46.154]},
        **{"rouge2_precision": [25], "rouge2_recall": [20], "rouge2_f": [22.222]},
        **{"rougeL_precision": [50], "rougeL_recall": [42.857], "rougeL_f": [46.154]},
    }


def test_rouge_score_is_that_package_with_its_best_reference():
    summary, best = f"{RAIN}\nCrews fix bridges.", f"{CREWS}\n{RAIN}"
    scores = score([summary], [["The road.", best]], "rouge-score")
    package = RougeScorer(["rouge1", "rouge2", "rougeLsum"], use_stemmer=True)
    np.testing.assert_array_equal(scores.per_document[0], [*package.score(best, summary).values()])
    assert "(not official)" in scores.signature


@pytest.mark.parametrize("engine", ENGINES)
@pytest.mark.parametrize(
    ("summaries", "references", "message"),
    [
        ([], [], "no summaries"),
        (["a", "b"], [["a"]], "2 rows but references for 1"),
        (["a", "b"], [["a"], []], "Row 2 has no reference"),
        (["a"], ["a b"], "one string"),
    ],
)
def test_bad_arguments(summaries, references, message, engine):
    with pytest.raises(LatsumError, match=message):
        score(summaries, references, engine)


def test_unknown_engine():
    with pytest.raises(LatsumError, match="perl, fast, rouge-score"):
        check_engine("pyrouge")


def test_no_documents_give_an_empty_array():
    assert score_documents([], []).shape == (0, 3, 3)


def test_perl_runs_in_any_folder_and_cleans_up(tmp_path, monkeypatch):
    folder = tmp_path / "my runs é"
    folder.mkdir()
    monkeypatch.chdir(folder)
    monkeypatch.setattr(tempfile, "tempdir", str(folder))
    monkeypatch.setenv("LC_ALL", "C")
    assert score(["The children é"], [["the child"]], "perl").report()["rouge2"]["f"] == 100
    assert not list(folder.iterdir())


def test_an_interrupted_run_leaves_no_files(tmp_path, monkeypatch):
    def interrupt(folder, *_):
        (folder / "list").touch()
        raise KeyboardInterrupt

    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    monkeypatch.setattr("latsum.rouge.perl._write_inputs", interrupt)
    with pytest.raises(KeyboardInterrupt):
        score(["a"], [["a"]], "perl")
    deadline = time.monotonic() + 30
    while any(tmp_path.iterdir()) and time.monotonic() < deadline:
        time.sleep(0.01)
    assert not any(tmp_path.iterdir())


def test_missing_perl_names_both_remedies(tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", str(tmp_path))
    check_engine("fast")
    with pytest.raises(LatsumError, match=r"install perl.*score\.engine: fast.*--engine fast"):
        check_engine("perl")


@pytest.mark.parametrize(
    ("body", "message"),
    [
        ("echo 'no Getopt/Std.pm' >&2; exit 2", r"standard modules:\nno Getopt/Std\.pm"),
        ("[ $# -lt 5 ] || { echo 'Out of memory' >&2; exit 3; }", r"status 3\):\nOut of memory"),
        ("exit 0", "no complete scores"),
    ],
)
def test_a_failing_perl_is_reported(body, message, tmp_path, monkeypatch):
    (tmp_path / "perl").write_text(f"#!/bin/sh\n{body}\n")
    (tmp_path / "perl").chmod(0o755)
    monkeypatch.setenv("PATH", str(tmp_path))
    with pytest.raises(LatsumError, match=message):
        score(["a"], [["a"]], "perl")


def run_python(code, **environment):
    command = [sys.executable, "-c", code]
    return subprocess.check_output(command, env=os.environ | environment, text=True)


def test_two_processes_agree():
    arguments = (*table(random.Random(0), 30), "fast")
    code = f"from latsum.rouge.engines import score; print(score{arguments}.report())"
    assert run_python(code, PYTHONHASHSEED="1") == run_python(code, PYTHONHASHSEED="2")


def test_importing_the_engines_is_cheap():
    loaded = run_python("import sys, latsum.rouge.engines; print(*sys.modules)").split()
    assert not {"numba", "nltk", "rouge_score"} & set(loaded)
