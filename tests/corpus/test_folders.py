import json
from collections import Counter

import pytest

from latsum.corpus.folders import Columns, split_tables, table_source
from latsum.corpus.records import Record, Skipped
from latsum.corpus.sources import Draw, read_corpus
from latsum.errors import LatsumError


@pytest.fixture
def folder(tmp_path):
    for name in ("train.csv", "dev.csv", "Test.CSV"):
        (tmp_path / name).write_text(f"text,gist\nSee {name}.,Pump fails\n")
    return tmp_path


def read(folder, document_column="text", summary_column="gist"):
    columns = Columns(document_column, [summary_column], "id")
    source = table_source(str(folder), split_tables(folder), columns, "utf-8")
    return list(read_corpus(source, Draw(0.4, 0.4, seed=1)))


def read_with(folder, rows):
    """The results for these rows, as one more training file."""
    keyed = [dict(zip(("id", "text", "gist"), row, strict=True)) for row in rows]
    (folder / "train2.jsonl").write_text("\n".join(map(json.dumps, keyed)))
    return read(folder)[1:-2]


def test_files_are_read_by_split_and_name_with_made_ids(folder):
    (folder / "train-b.csv").write_text("Title\ntext,gist\n\na,b\n,\nc,d\n")
    for other in (
        "outputs.csv",
        "train.txt",
        "train.xlsx",
        "test_sizes.json",
        "._train.csv",
        ".DS_Store",
    ):
        (folder / other).write_bytes(b"\xff\x00")
    assert [(row.split, row.id) for row in read(folder)] == [
        ("train", "train-b.csv:1"),
        ("train", "train-b.csv:2"),
        ("train", "train.csv:1"),
        ("validation", "dev.csv:1"),
        ("test", "Test.CSV:1"),
    ]


def test_every_row_is_kept_or_skipped_with_a_reason(folder):
    rows = [
        ("007", "Насос сломался.", "泵坏了"),
        ("7", "A text.", ["None", " ", None, "N/A"]),
        ("null", None, "A gist"),
        ("marks", " ... _ ", "A gist"),
        ("no gist", "A text.", None),
        ("no items", "A text.", []),
    ]
    assert read_with(folder, rows) == [
        Record("train", "007", "Насос сломался.", ["泵坏了"]),
        Record("train", "7", "A text.", ["None", "N/A"]),
        Skipped("train", "null", "train2.jsonl", "blank document"),
        Skipped("train", "marks", "train2.jsonl", "blank document"),
        Skipped("train", "no gist", "train2.jsonl", "blank summary"),
        Skipped("train", "no items", "train2.jsonl", "blank summary"),
    ]


def test_a_reference_has_a_sentence_a_line_and_no_lone_stop(folder):
    [record] = read_with(
        folder, [("a", "A text.", " Pump fails\r\n .\n\nPlant reopens Friday .\n")]
    )
    assert record.references == ["Pump fails\nPlant reopens Friday ."]


def test_a_repeated_id_names_both_rows(folder):
    for name in ("train.csv", "dev.csv"):
        (folder / name).write_text("id,text,gist\nx,a,b\n")
    with pytest.raises(LatsumError, match=r"'x' appears twice.*train.csv, line 2.*dev.csv, line 2"):
        read(folder)


def test_a_missing_split_or_folder_is_named(folder):
    (folder / "dev.csv").unlink()
    with pytest.raises(LatsumError, match=r"no validation table.*Test.CSV, train.csv"):
        read(folder)
    with pytest.raises(LatsumError, match="absent does not exist"):
        read(folder / "absent")


def test_a_split_with_nothing_usable_is_an_error(folder):
    (folder / "dev.csv").write_text("text,gist\nA text.,\n")
    with pytest.raises(LatsumError, match=r"no usable validation document \(3 read, 1 skipped"):
        read(folder)


@pytest.mark.slow
def test_the_real_corpus_is_read_whole(cnndm):
    rows = read(cnndm, "article", "highlights")
    skipped = Counter(row.split for row in rows if isinstance(row, Skipped))
    assert skipped == {"train": 4, "validation": 6}  # each shares half its text with a test article
    counts = Counter(row.split for row in rows)
    assert counts == {"train": 36_685, "validation": 4_368, "test": 11_490}


def test_a_reference_s_sentence_marks_become_line_breaks(folder):
    gists = ["a .<q>b .", "<t> a . </t> <t> b . </t>", "<t> </t>"]
    rows = read_with(folder, [(str(n), f"Text {n}.", gist) for n, gist in enumerate(gists)])
    assert [row.references for row in rows[:2]] == [["a .\nb ."]] * 2
    assert rows[2].reason == "blank summary"
