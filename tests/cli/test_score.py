import json
import os
import random
import subprocess
import sys
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from click.testing import CliRunner

from latsum.cli import main
from latsum.cli.score import ENGINE_NAMES
from latsum.rouge.engines import ENGINES

ROOT = Path(__file__).resolve().parents[2]
PRESSURE = {
    "summary": "Pressure < 5 bar stops the pump.",
    "reference": "Pressure under 5 bar stops the pump.",
}
PRESSURE_F = [92.308, 72.727, 92.308]
RAIN, CREWS = "Rain closed the road.", "Crews fixed the bridge."
SWAPPED_F = [100, 85.714, 100]


@pytest.fixture(autouse=True)
def _in_a_folder_with_an_awkward_name(tmp_path, monkeypatch):
    (tmp_path / "my runs é").mkdir()
    monkeypatch.chdir(tmp_path / "my runs é")


def table(rows, name="t.jsonl"):
    frame = pd.DataFrame(rows)
    if name.endswith(".jsonl"):
        frame.to_json(name, orient="records", lines=True)
    else:
        (frame.to_csv if name.endswith(".csv") else frame.to_parquet)(name, index=False)
    return name


def text(name, content):
    Path(name).write_bytes(content.encode())
    return name


def run(*args):
    return CliRunner().invoke(main, ["score", *args], catch_exceptions=False)


def report(*args):
    result = run(*args, "--format", "json")
    assert result.exit_code == 0, result.stderr
    return json.loads(result.stdout)


def f_scores(*args):
    scores = report(*args)
    return [scores[measure]["f"] for measure in ("rouge1", "rouge2", "rougeL")]


@pytest.mark.parametrize("name", ["t.csv", "t.jsonl", "t.parquet"])
def test_one_row_with_no_id(name):
    assert f_scores(table([PRESSURE], name)) == PRESSURE_F


@pytest.mark.parametrize("engine", ENGINES)
def test_every_engine_is_offered_and_signs_its_scores(engine):
    assert sorted(ENGINE_NAMES) == sorted(ENGINES)
    scores = report(table([PRESSURE]), "--engine", engine)
    assert list(scores) == ["rouge1", "rouge2", "rougeL", "signature"]
    assert f"engine:{engine}" in scores["signature"]
    assert scores["rouge1"] == {
        "f": 92.308,
        "low": 92.308,
        "high": 92.308,
        "precision": 100,
        "recall": 85.714,
    }


def test_the_text_report_is_all_that_is_printed():
    result = run(table([PRESSURE]))
    lines = [" ".join(line.split()) for line in result.stdout.splitlines()]
    assert lines[1] == "ROUGE-1 92.308 92.308 to 92.308 100.000 85.714"
    assert lines[5] == "Documents: 1"
    assert "engine:fast" in lines[6]
    assert result.stderr == ""


def test_columns_and_encoding_can_be_named():
    Path("t.csv").write_bytes("Key;Système;Gold \nété;a b;a b\n".encode("cp1252"))
    args = ["t.csv", "--summary-column", "système", "--reference-column", "gold"]
    assert "--encoding" in run(*args).stderr
    run(*args, "--encoding", "cp1252", "--id-column", "key", "--per-document", "out.csv")
    assert pd.read_csv("out.csv")[["id", "rouge2_f"]].to_numpy().tolist() == [["été", 100]]


def test_a_blank_summary_scores_zero_and_a_blank_reference_is_left_out():
    rows = [("bad", RAIN, "..."), ("same", RAIN, RAIN), ("null", None, RAIN), ("dots", "...", RAIN)]
    name = table(pd.DataFrame(rows, columns=["id", "summary", "reference"]))
    result = run(name, "--format", "json", "--per-document", "out.jsonl")
    written = [json.loads(line) for line in Path("out.jsonl").read_text().splitlines()]
    assert [row["rouge1_f"] for row in written] == [None, 100, 0, 0]
    scores = json.loads(result.stdout)
    assert scores["rouge1"]["f"] == pytest.approx(33.3, abs=2)  # a bootstrap mean
    assert scores["left_out"] == ["bad"]
    assert "(null, dots), the summary is blank" in result.stderr
    assert "1 of 4 rows (bad), the reference is blank" in result.stderr
    assert "Documents: 3, and 1 left out" in run(name).stdout
    assert f_scores(name, "--literal")[0] == pytest.approx(25, abs=2)


@pytest.mark.parametrize("cell", [list, tuple, np.array, lambda texts: np.array(texts, object)])
def test_a_list_that_pandas_wrote_to_csv_is_that_list(cell):
    references = ["The pump's seal failed.\nIt rained.", 'Crews said "no" on Monday. ' * 4]
    row = {"summary": "The pump failed on Monday.", "reference": references}
    saved = table([row | {"reference": cell(references)}], "t.csv")
    assert report(saved) == report(table([row], "t.parquet"))


def test_several_references_are_pooled_and_blank_ones_dropped():
    # 2 + 1 hits, of 2 + 4 reference words and twice the summary's 2.
    one, two = "red pump", "red seal was cracked"
    columns = table([{"summary": one, "a": one, "b": "", "c": two}], "t.csv")
    files = [text("a.txt", one), text("b.txt", "\n"), text("c.txt", two)]
    for args in (
        [columns, *(f"--reference-column={column}" for column in "abc")],
        [table([{"summary": one, "reference": [one, None, "...", two]}], "t.parquet")],
        ["a.txt", *(f"--references={name}" for name in files)],
    ):
        rouge1 = report(*args)["rouge1"]
        assert (rouge1["precision"], rouge1["recall"]) == (75, 50)


def test_a_newline_is_a_sentence_break():
    rows = [{"summary": f"{RAIN}\n{CREWS}", "reference": f"{CREWS}\n{RAIN}"}]
    assert f_scores(table(rows, "t.csv")) == SWAPPED_F


@pytest.mark.parametrize("engine", ["fast", "perl"])
def test_sentences_on_one_line_are_split_unless_the_reading_is_literal(engine):
    name = table([{"summary": f"{RAIN} {CREWS}", "reference": f"{CREWS} {RAIN}"}])
    assert f_scores(name, "--engine", engine) == SWAPPED_F
    assert report(name)["signature"].endswith("|references:pooled|sentences:split")
    assert run(name).stderr == ""
    assert f_scores(name, "--engine", engine, "--literal") == [100, 85.714, 50]
    assert report(name, "--literal")["signature"].endswith("|text:literal")


def test_text_with_line_breaks_is_split_further_only_on_request():
    name = table([{"summary": f"{RAIN} {CREWS}\nEnd.", "reference": f"{CREWS} {RAIN}\nEnd."}])
    assert f_scores(name)[2] == 55.556
    assert f_scores(name, "--split-sentences")[2] == 100


def test_splitting_keeps_every_word_and_every_line_break():
    lines = ["1. Rain closed it", "crews came. Dr. Vale left", "- a) 5 . by . the end"]
    name = table([{"summary": "\n".join(lines), "reference": "\n".join(reversed(lines))}])
    assert f_scores(name, "--split-sentences") == f_scores(name)


def test_a_separator_is_a_break_and_not_a_word():
    files = [text("s.txt", f"{RAIN}<z>{CREWS}"), text("r.txt", f"{CREWS} <z> {RAIN}\n")]
    assert f_scores(files[0], "--references", files[1], "--sentence-separator", "<z>") == SWAPPED_F


def test_parallel_files_stay_aligned():
    text("s.txt", "\ufeffa\u2028b\r\n\r\n\r\nc\r\n\r\n\r\n")
    text("r.txt", "a b\nx\n\nc")
    run("s.txt", "--references", "r.txt", "--per-document", "out.csv")
    scores = pd.read_csv("out.csv")[["id", "rouge1_f"]]
    assert scores.to_numpy().tolist() == [[1, 100], [2, 0], [4, 100]]


@pytest.mark.parametrize(
    ("name", "read", "formula"),
    [
        ("out.parquet", pd.read_parquet, "=1+1"),
        ("out.jsonl", lambda name: pd.read_json(name, lines=True, dtype=False), "=1+1"),
        ("OUT.CSV", pd.read_csv, "'=1+1"),
    ],
)
def test_per_document_scores_keep_ids_as_text(name, read, formula):
    run(table([{"id": id} | PRESSURE for id in ("007", "7", "=1+1")]), "--per-document", name)
    scores = read(name)
    assert scores["id"].tolist() == ["007", "7", formula]
    assert scores.loc[2, ["rouge1_f", "rouge2_f", "rougeL_f"]].tolist() == pytest.approx(PRESSURE_F)
    assert len(scores.columns) == 10


@pytest.mark.parametrize(
    ("command", "message"),
    [
        ("absent.csv", "absent.csv"),
        ("header.csv", "header.csv has no rows"),
        ("t.csv --summary-column output", "'summary', 'reference'"),
        ("t.csv --language th", "without spaces"),
        ("one.txt --references dots.txt", "Every reference is blank"),
        ("t.csv --id-column key", "no column 'key'"),
        ("t.csv --sentence-separator=", "needs some text"),
        ("t.csv --references one.txt", "t.csv is a table"),
        ("one.txt", "--references"),
        ("one.txt --references two.txt", "one.txt has 1, two.txt has 2"),
        ("one.txt --references one.txt --id-column key", "no columns"),
        ("header.csv --per-document out.xlsx", ".parquet, .csv, .jsonl"),
        ("header.csv --per-document absent/out.csv", "/absent does not exist"),
        ("t.csv --per-document link.csv", "is an input"),
    ],
)
def test_a_mistake_is_explained_and_changes_nothing(command, message):
    Path("link.csv").symlink_to(table([PRESSURE], "t.csv"))
    text("header.csv", "summary,reference\n")
    text("one.txt", "a\n")
    text("dots.txt", "...\n")
    text("two.txt", "a\nb\n")
    before = {path: path.read_bytes() for path in Path().iterdir()}
    result = run(*command.split())
    assert result.exit_code != 0
    assert message in result.stderr
    assert result.stdout == ""
    assert {path: path.read_bytes() for path in Path().iterdir()} == before


def test_another_language_is_found_and_english_can_be_forced():
    file = table([{"summary": "Насос сломался 5 мая.", "reference": "Кошка спала 5 часов."}])
    assert f_scores(file) == f_scores(file, "--language", "ru") == [25, 0, 25]
    assert "(not official)|engine:fast|language:ru|" in report(file)["signature"]
    assert run(file).stderr == ""
    for official in (["--language", "en"], ["--literal"]):
        assert f_scores(file, *official) == [100, 0, 100]
        assert f"Leave out {official[0]}" in run(file, *official).stderr


@pytest.mark.parametrize("engine", ENGINES)
def test_a_foreign_row_among_english_ones_keeps_its_letters(engine):
    pairs = [(f"{RAIN} {row}", f"{CREWS} {row}") for row in range(20)] + [
        ("Насос сломался 5 мая.", "Кошка спала 5 часов."),
        ("Bär fällt", "Bür füllt"),
        ("The café is in the hall.", "The cafè is in the hall."),  # the script reads `caf`
    ]
    file = table(pd.DataFrame(pairs, columns=["summary", "reference"]))
    signature = report(file, "--engine", engine, "--per-document", "out.csv")["signature"]
    assert pd.read_csv("out.csv")["rouge1_f"].tolist()[-4:] == [40, 25, 0, 100]
    assert signature.endswith("|rows-with-all-letters:2")


def test_lengths_past_the_limits_are_refused():
    long = "pump " * 300_001
    assert "The limit is 1,500,000" in run(table([dict.fromkeys(PRESSURE, long)])).stderr
    assert report(table([{"summary": long, "reference": "pump"}]))["rougeL"]["recall"] == 100
    file = table([dict.fromkeys(PRESSURE, long[:20_000])])
    assert "Use the engine `fast`" in run(file, "--engine", "perl").stderr


def test_sentences_are_split_in_the_language():
    row = {"summary": "Am 3. Mai kam er. Es goss.", "reference": "Mai kam er am 3.\nEs goss."}
    rouge_l = f_scores(table([row]), "--language", "de")[2]
    assert rouge_l == pytest.approx(100 * 5 / 7, abs=0.001)  # a break after `3.` would give 100


def run_in_new_process(*args, **environment):
    """Standard output, and the names of the packages that were imported."""
    result = subprocess.run(
        [sys.executable, "-X", "importtime", "-m", "latsum", *args],
        env=os.environ | {"PYTHONPATH": str(ROOT)} | environment,
        capture_output=True,
        text=True,
        check=True,
    )
    modules = (line.rpartition("|")[2].strip() for line in result.stderr.splitlines())
    return result.stdout, {module.partition(".")[0] for module in modules}


def test_two_processes_give_identical_files_without_torch():
    rng = random.Random(0)
    words = f"{RAIN} {CREWS} café \n".split(" ")
    rows = [{key: " ".join(rng.choices(words, k=12)) for key in PRESSURE} for _ in range(40)]
    args = ["score", table(rows, "t.csv"), "--format", "json", "--per-document"]
    first, imported = run_in_new_process(*args, "a.parquet", PYTHONHASHSEED="1")
    second, _ = run_in_new_process(*args, "b.parquet", PYTHONHASHSEED="2", LC_ALL="C")
    assert json.loads(first)["rouge1"]["low"] < json.loads(first)["rouge1"]["high"]
    assert first == second
    assert Path("a.parquet").read_bytes() == Path("b.parquet").read_bytes()
    assert "numpy" in imported
    assert "torch" not in imported


def test_help_imports_nothing_heavy():
    output, imported = run_in_new_process("score", "--help")
    assert "--per-document" in output
    assert "click" in imported
    assert not imported & {"numpy", "numba", "pandas", "pyarrow", "torch"}


@pytest.mark.slow
def test_the_published_outputs_get_their_published_scores_however_they_are_laid_out(cnndm):
    file = str(cnndm / "pointer-coverage-outputs.parquet")
    official, outputs = f_scores(file, "--literal"), pd.read_parquet(file)
    assert official == pytest.approx([39.53, 17.28, 36.38], abs=0.005)
    assert f_scores(file) == official

    def with_breaks(mark, opening="", closing=""):
        changed = {
            column: opening + outputs[column].str.replace("\n", mark, regex=False) + closing
            for column in PRESSURE
        }
        return f_scores(table(changed, "t.parquet"))

    for mark in ("<q>", " <n> ", "<S>", " <S_SEP> ", "\\n"):
        assert with_breaks(mark) == official
    assert with_breaks(" </t> <t> ", "<t> ", " </t>") == official
    assert with_breaks(" ") == pytest.approx(official, abs=0.05)


def test_su4_a_limit_and_a_measure_are_shown_and_written():
    rows = [{"summary": "a b c a b c z", "reference": "a b c d"}]
    arguments = [table(rows), "--su4", "-l", "3", "--metric", "repetition", "--language", "en"]
    scores = report(*arguments, "--per-document", "out.csv")
    assert scores["rougeSU4"]["recall_low"] == 100
    assert scores["measures"]["repetition"]["columns"]["repetition"]["mean"] == 20  # never cut
    assert pd.read_csv("out.csv").iloc[0, -2:].to_dict() == {"rougeSU4_f": 100, "repetition": 20}
    assert "ROUGE-SU4  100.000" in run(*arguments).stdout


@pytest.mark.parametrize("limit", [["-l", "6"], ["-b", "30"]])
def test_the_layout_does_not_move_a_limit(limit):
    found = [
        f_scores(table([{"summary": f"{RAIN}{mark}{CREWS}", "reference": CREWS}]), *limit)
        for mark in ("\n", "\r\n", " <q> ", " ")
    ]
    assert found == [found[0]] * 4
    assert 0 < found[0][1] < 50


@pytest.mark.parametrize("engine", ["fast", "perl"])
def test_a_foreign_row_is_cut_as_it_was_written(engine):
    foreign = {"summary": "Насос сломался в мае.", "reference": "Насос сломался ночью, и он спал."}
    name = table([foreign, *[PRESSURE] * 80])
    scores = report(name, "-b", "27", "--engine", engine, "--per-document", "out.csv")
    assert "rows-with-all-letters:1" in scores["signature"]
    assert pd.read_csv("out.csv").rouge2_f[0] == 100


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["-l", "5", "-b", "5"], "Leave one out"),
        (["-l", "5"], "Give a limit in bytes"),
        (["--metric", "bleu"], "There is no measure 'bleu'"),
        (["--document-column", "text"], "Only --metric entailment"),
        (["--metric", "entailment", "--document-column", "text"], "has no column 'text'"),
    ],
)
def test_options_that_cannot_work(arguments, message):
    result = run(table([{"summary": "水泵坏了。", "reference": "水泵昨天坏了。"}]), *arguments)
    assert result.exit_code != 0
    assert message in result.stderr
