import csv
import json
import os
import subprocess
import sys

import pytest

from latsum.corpus.folders import Columns
from latsum.corpus.layouts import find_layout
from latsum.corpus.limits import MAX_SENTENCE_CHARACTERS, MAX_SENTENCES, check_sentences
from latsum.corpus.records import SPLITS, Skipped
from latsum.corpus.sources import Draw, read_corpus
from latsum.errors import LatsumError


def read(path, summaries=("gist",), **columns):
    source = find_layout(path).source(Columns("text", summaries, **columns), "utf-8")
    return list(read_corpus(source, Draw(0.25, 0.25, seed=1)))


def pumps(count, start=0):
    return [
        (f"Pump {n} failed. Crews came.", f"Pump {n} fails") for n in range(start, start + count)
    ]


def write(path, rows, header=("text", "gist")):
    path.parent.mkdir(parents=True, exist_ok=True)
    if path.suffix == ".source":
        for column, suffix in enumerate((".source", ".target")):
            path.with_suffix(suffix).write_text("".join(row[column] + "\r\n" for row in rows))
    elif path.suffix == ".story":
        (path.parent / path.stem).mkdir()
        for text, gist in rows:
            (path.parent / path.stem / f"{gist}.story").write_text(f"{text}\n@highlight\n{gist}")
    else:
        with path.open("w", newline="", encoding="utf-8") as file:
            csv.writer(file).writerows([header, *rows])
    return path


def splits(rows):
    return {row.document: row.split for row in rows}


def test_copies_stay_together_and_appended_rows_move_none(tmp_path):
    before = splits(read(write(tmp_path / "test.csv", pumps(40))))  # a lone name is no split
    assert set(before.values()) == set(SPLITS)
    copies = [(text.replace(" ", space), "Copy") for text in before for space in (" ", " \n")]
    after = read(write(tmp_path / "test.csv", pumps(40) + copies + pumps(40, start=40)))
    assert [row.split for row in after[:40]] == list(before.values())
    assert [row.split for row in after[40:120]] == [s for s in before.values() for _ in range(2)]


@pytest.mark.parametrize("suffix", [".csv", ".source", ".story"])
@pytest.mark.parametrize(("given", "drawn"), [("test", "validation"), ("validation", "test")])
def test_a_missing_split_is_drawn_from_train_alone(tmp_path, suffix, given, drawn):
    write(tmp_path / f"train{suffix}", pumps(30))
    write(tmp_path / f"{given}{suffix}", pumps(10, start=30))
    found = splits(read(tmp_path))
    assert {found[text] for text, _ in pumps(30)} == {"train", drawn}
    assert {found[text] for text, _ in pumps(10, start=30)} == {given}


def test_the_names_of_files_and_folders_give_splits(tmp_path, caplog):
    names = {
        "data/train-00000-of-00002.csv": "train",
        "pumps_TrainingSet.tsv": "train",
        "Dev/part1.csv": "validation",
        "pumps.test2.csv": "test",
    }
    for number, name in enumerate(names):
        write(tmp_path / name, pumps(1, start=number))
    for other in ("latest.csv", "values.json", "~$train.xlsx", ".DS_Store", "LICENSE"):
        (tmp_path / other).write_bytes(b"\xff")
    assert {row.id: row.split for row in read(tmp_path)} == {f"{n}:1": s for n, s in names.items()}
    assert "Not read, since their names give no split: latest.csv, values.json." in caplog.text


def test_tables_with_no_such_names_are_one_corpus(tmp_path):
    whole = splits(read(write(tmp_path / "all.csv", pumps(30))))
    write(tmp_path / "parts" / "2020.csv", pumps(10))
    write(tmp_path / "parts" / "2021.csv", pumps(20, start=10))
    assert splits(read(tmp_path / "parts")) == whole


def test_a_column_gives_splits_and_an_unknown_value_is_named(tmp_path):
    header, names = ("text", "gist", "part"), ["Train ", "dev", "TEST", "val"]
    rows = [(*row, name) for row, name in zip(pumps(4), names, strict=True)] + [("", "Blank", "")]
    found = read(write(tmp_path / "t.csv", rows, header), split="part")
    assert [row.split for row in found[:4]] == ["train", "validation", "test", "validation"]
    assert found[4] == Skipped("train", "t.csv:5", "t.csv", "blank document")
    with pytest.raises(LatsumError, match=r"line 7: the column 'part' holds 'later'"):
        read(write(tmp_path / "t.csv", [*rows, ("a", "b", "later")], header), split="part")


def test_lists_and_several_columns_give_sentences_and_references(tmp_path):
    rows = [
        {"text": [text, "No stop"], "gist": [gist, ""], "more": "b"} for text, gist in pumps(20)
    ]
    (tmp_path / "t.json").write_text(json.dumps(rows))
    first = read(tmp_path / "t.json", summaries=["gist", "more"])[0]
    assert first.document == "Pump 0 failed. Crews came.\nNo stop"
    assert (first.references, first.is_sentence_list) == (["Pump 0 fails", "b"], True)


def test_parallel_files_pair_by_line(tmp_path):
    write(tmp_path / "a.source", [("Left\u2028right", ""), ("", ""), *pumps(20)])
    rows = read(tmp_path / "a.target")
    assert (rows[0].id, rows[0].reason) == ("a.source:1", "blank summary")
    assert [(row.document, *row.references) for row in rows[1:]] == pumps(20)
    (tmp_path / "a.target").write_text("One\n")
    with pytest.raises(LatsumError, match=r"a.source has 22, .*a.target has 1"):
        read(tmp_path)


def test_a_corpus_that_cannot_be_used_says_why(tmp_path):
    write(tmp_path / "two.csv", pumps(2))
    write(tmp_path / "ids.csv", [(*row, "x") for row in pumps(9)], ("text", "gist", "id"))
    write(tmp_path / "held" / "test.csv", pumps(9))
    write(tmp_path / "twice" / "train.csv", pumps(9))
    write(tmp_path / "twice" / "train.tsv", pumps(9))
    write(tmp_path / "long.csv", [*pumps(1), ("word " * MAX_SENTENCE_CHARACTERS, "Words")])
    for name in ("lone.source", "notes.docx"):
        (tmp_path / name).touch()
    for name, message in [
        ("two.csv", r"no usable .*\(2 read, 0 skipped\).*Add documents"),
        ("ids.csv", r"'x' appears twice: in .*line 2, and in .*line 3"),
        ("held", "no usable train or validation .* names only the split test"),
        ("twice", "both train.csv and train.tsv"),
        ("long.csv", "line 3: a sentence runs for 1,000,000 characters"),
        ("lone.source", "no lone.target beside it"),
        ("notes.docx", r"no table of summaries.*--file-column"),
        ("absent", "does not exist"),
    ]:
        with pytest.raises(LatsumError, match=message):
            read(tmp_path / name, id="id")


def test_long_texts_within_the_limits_load(tmp_path):
    texts = ["word " * 28_000, "The pump failed. " * 40_000, "no stop\n" * 40_000]
    rows = read(write(tmp_path / "t.csv", [(text, "Gist") for text in texts] + pumps(20)))
    assert [row.document for row in rows[:3]] == texts


def test_split_sentences_are_taken_up_to_the_limits():
    check_sentences(["x" * MAX_SENTENCE_CHARACTERS] * MAX_SENTENCES, "row 4")
    with pytest.raises(LatsumError, match="row 4: the document has 50,001 sentences"):
        check_sentences(["x"] * (MAX_SENTENCES + 1), "row 4")
    with pytest.raises(LatsumError, match="row 4: a sentence runs for 200,001"):
        check_sentences(["x", "x" * (MAX_SENTENCE_CHARACTERS + 1)], "row 4")


def test_the_locale_has_no_effect(tmp_path):
    write(tmp_path / "café.csv", [(f"{text} Né.", gist) for text, gist in pumps(20)])
    code = """
import pathlib, sys
from latsum.corpus import folders, layouts
source = layouts.find_layout(pathlib.Path(sys.argv[1])).source(folders.Columns("text", []), "utf-8")
print(ascii([(example.id, example.document) for example in source.examples()]))
"""
    environment = {**os.environ, "LC_ALL": "C"}
    printed = subprocess.check_output([sys.executable, "-c", code, tmp_path], env=environment)
    assert printed.decode().strip() == ascii([(row.id, row.document) for row in read(tmp_path)])
