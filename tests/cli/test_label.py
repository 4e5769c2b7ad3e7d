import json
import os
import random
import subprocess
import sys
from pathlib import Path

import pandas as pd
import pytest
from click.testing import CliRunner

from latsum.cli import main
from latsum.corpus.limits import MAX_SENTENCE_CHARACTERS
from latsum.rouge.oracle import search

ROOT = Path(__file__).resolve().parents[2]
PUMP, SEAL = "The pump failed on Monday.", "Crews found a cracked seal."
WATER = "Water reached the lower hall."
ROW = {"document": f"{PUMP} {SEAL} {SEAL} {WATER}", "summary": SEAL}


@pytest.fixture(autouse=True)
def _in_a_folder_with_an_awkward_name(tmp_path, monkeypatch):
    (tmp_path / "my runs é").mkdir()
    monkeypatch.chdir(tmp_path / "my runs é")


def table(*rows):
    Path("t.jsonl").write_text("".join(json.dumps(row) + "\n" for row in rows))
    return "t.jsonl"


def run(*args):
    return CliRunner().invoke(main, ["label", *args], catch_exceptions=False)


def labelled(*args):
    result = run(*args)
    assert result.exit_code == 0, result.stderr
    return [json.loads(line) for line in result.stdout.splitlines()]


@pytest.mark.parametrize("method", ["greedy", "beam", "exact"])
def test_a_doubled_sentence_is_labelled_once(method):
    assert labelled(table(ROW), "--method", method) == [
        {
            "id": "1",
            "sentences": [PUMP, SEAL, SEAL, WATER],
            "labels": [0, 1, 0, 0],
            "picks": [1],
            "summary": SEAL,
            "score": 100,
            "warning": None,
        }
    ]


def test_labels_line_up_with_a_list_and_references_are_pooled():
    row = {"key": "007", "source": [f"{PUMP} Twice.", "", None, SEAL, WATER], "a": [SEAL, ""]}
    options = ["--document-column", "source", "--id-column", "key", "--summary-column", "a"]
    file = table(row | {"b": f"{WATER} {PUMP}"})
    [one], [both] = labelled(file, *options), labelled(file, *options, "--summary-column", "b")
    assert (one["id"], one["labels"], one["score"]) == ("007", [0, 0, 0, 1, 0], 100)
    assert sum(both["labels"]) > 1
    [capped] = labelled(file, *options, "--summary-column", "b", "--max-sentences", "1")
    assert sum(capped["labels"]) == 1


def test_the_score_is_what_latsum_score_gives():
    reference = "Crews can't mend the cracked pumps.\nWater reached a hall."
    document = f"The pump\nfailed. Crews can't say why. {SEAL} {WATER}"
    [row] = labelled(table({"document": document, "summary": reference}), "--method", "exact")
    arguments = ["score", table(row | {"reference": reference}), "--format", "json"]
    report = json.loads(CliRunner().invoke(main, arguments).stdout)
    mean = (report["rouge1"]["f"] + report["rouge2"]["f"]) / 2
    assert row["score"] == pytest.approx(mean, abs=0.002)


def test_blank_rows_keep_their_place():
    changes = [{"document": None}, {"summary": " "}, {"summary": "Zebras graze."}, {}]
    file = table(*(ROW | change for change in changes))
    assert [(row["id"], row["labels"], row["warning"]) for row in labelled(file)] == [
        ("1", [], "blank document"),
        ("2", [0, 0, 0, 0], "blank summary"),
        ("3", [0, 0, 0, 0], "no shared word"),
        ("4", [0, 1, 0, 0], None),
    ]
    assert "In 1 of 4 rows (2), the summary is blank" in run(file).stderr


def test_language_lines_and_encoding():
    text = 'document;summary\r\n"Am 3. Mai brannten Häuser. Es regnete\nstark.";Haus\r\n'
    Path("t.csv").write_bytes(text.encode("cp1252"))
    options = ["t.csv", "--encoding", "cp1252", "--language", "de"]
    assert labelled(*options)[0]["summary"] == "Am 3. Mai brannten Häuser."
    assert labelled(*options, "--sentence-per-line")[0]["sentences"][1] == "stark."


RUSSIAN = {"document": "Шёл снег. Насос сломался.", "summary": "Насос сломался."}


def test_the_language_is_found():
    document = "Am 3. Mai brannten die Häuser. Es regnete stark."
    [row] = labelled(table({"document": document, "summary": "Ein Haus brennt."}))
    assert row["summary"] == "Am 3. Mai brannten die Häuser."
    assert "discarded" in run(table(RUSSIAN), "--language", "en").stderr


def test_a_foreign_row_among_english_ones_keeps_its_letters():
    file = table(*(ROW | {"document": f"{PUMP} {row}"} for row in range(9)), RUSSIAN)
    row = labelled(file)[-1]
    assert (row["summary"], row["score"]) == ("Насос сломался.", 100)


def test_marks_ligatures_and_lists_in_a_csv_change_no_label():
    row = {"document": [PUMP, "Crews ﬁxed it.", WATER], "summary": f"Crews fixed it.<q>{WATER}"}
    pd.DataFrame([row]).to_csv("t.csv", index=False)
    [found] = labelled("t.csv")
    assert (found["sentences"], found["picks"], found["score"]) == (row["document"], [1, 2], 100)


def test_files_hold_what_is_printed():
    file = table({"id": "@a", "document": "=1+1 café", "summary": "1"}, ROW | {"document": ""})
    printed = labelled(file)
    for name in ("o.jsonl", "o.parquet", "o.CSV"):
        assert labelled(file, "--output", name) == []
    assert Path("o.jsonl").read_text() == run(file).stdout
    assert json.loads(pd.read_parquet("o.parquet").to_json(orient="records")) == printed
    first = pd.read_csv("o.CSV").iloc[0]
    assert (first["id"], first["summary"]) == ("'@a", "'=1+1 café")
    assert json.loads(first["sentences"]) == ["=1+1 café"]


def large_search():
    rng, words = random.Random(0), [f"w{i}" for i in range(60)]
    document = [" ".join(rng.choices(words, k=6)) for _ in range(200)]
    return {"id": "big", "document": document, "summary": " ".join(rng.choices(words, k=80))}


@pytest.mark.parametrize(
    ("rows", "options", "message"),
    [
        ([ROW, large_search()], "--method exact", "line 2 (id 'big') is too large"),
        ([ROW, ROW | {"document": "a " * MAX_SENTENCE_CHARACTERS}], "", "line 2: a sentence runs"),
        ([dict.fromkeys(ROW, "a. " * 500_001)], "", "The limit is 1,500,000 a side"),
        ([ROW | {"summary": ["a"] * 101}], "", "101 references"),
        ([ROW | {"summary": ""}], "", "no row with both"),
        ([{"document": "ปั๊มเสียเมื่อวันจันทร์", "summary": "ปั๊มเสีย"}], "", "without spaces"),
        ([ROW], "--language th", "without spaces"),
        ([ROW], "--document-column text", "'document', 'summary'"),
        ([ROW], "--max-sentences 0", "--max-sentences"),
        ([ROW], "--output t.jsonl", "is an input"),
        ([ROW], "--output o.txt", ".parquet, .csv, .jsonl"),
    ],
)
def test_a_mistake_is_explained_and_changes_nothing(rows, options, message, monkeypatch):
    monkeypatch.setattr(search, "EXACT_BUDGET", 500_000)
    Path("earlier.csv").write_text("earlier labels")
    file = table(*rows)
    before = {path: path.read_bytes() for path in Path().iterdir()}
    result = run(file, "--output", "earlier.csv", *options.split())
    assert result.exit_code != 0
    assert message in result.stderr
    assert {path: path.read_bytes() for path in Path().iterdir()} == before


def test_it_never_imports_torch():
    result = subprocess.run(
        [sys.executable, "-X", "importtime", "-m", "latsum", "label", table(ROW)],
        env=os.environ | {"PYTHONPATH": str(ROOT), "LC_ALL": "C"},
        capture_output=True,
        text=True,
        check=True,
    )
    assert json.loads(result.stdout)["picks"] == [1]
    imported = {line.rpartition("|")[2].strip() for line in result.stderr.splitlines()}
    assert "numba" in imported
    assert "torch" not in imported


@pytest.mark.parametrize(
    ("document", "summary", "options"),
    [
        ("It rained. Kpt. Hale came.", "Hale came", ["--abbreviation", "Kpt."]),
        ("雨が降った。ポンプが壊れた。", "ポンプ故障", []),
        ("Ішов дощ. Насос зламався.", "Насос зламався", ["--language", "uk"]),
    ],
)
def test_own_abbreviations_and_languages_without_a_stemmer(document, summary, options):
    file = table({"document": document, "summary": summary})
    result = CliRunner().invoke(main, ["label", file, *options])
    assert json.loads(result.stdout)["labels"] == [0, 1]
