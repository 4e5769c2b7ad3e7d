"""`latsum summarize --output`."""

import csv
import json
from datetime import UTC, date, datetime
from decimal import Decimal
from pathlib import Path

import openpyxl
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from latsum.cli.output import tables
from tests.texts import DOC, LEAD

READERS = {
    "csv": lambda name: pd.read_csv(name, dtype=str, keep_default_na=False),
    "tsv": lambda name: pd.read_csv(name, dtype=str, keep_default_na=False, sep="\t"),
    "xlsx": lambda name: pd.read_excel(name, dtype=str, keep_default_na=False),
    "parquet": lambda name: pd.read_parquet(name).fillna(""),
}


def write_lines(*rows, name="in.jsonl"):
    Path(name).write_text("".join(json.dumps(row) + "\n" for row in rows))


def sheet_rows(name):
    return list(openpyxl.load_workbook(name).active.iter_rows())


@pytest.mark.parametrize("suffix", READERS)
def test_a_table_keeps_the_columns_and_an_old_summary(summarize, suffix):
    Path("in.csv").write_text(f"id,summary,text,note,note\n007,None,{DOC},é,b\n7,N/A,,,\n")
    result = summarize("in.csv", f"--output=out.{suffix}")
    assert list(READERS[suffix](f"out.{suffix}").to_dict("list").items()) == [
        ("id", ["007", "7"]),
        ("input_summary", ["None", "N/A"]),
        ("text", [DOC, ""]),
        ("note", ["é", ""]),
        ("note_2", ["b", ""]),
        ("summary", [LEAD, ""]),
    ]
    assert "kept as input_summary" in result.stderr
    assert result.stdout == ""


def test_summarizing_an_output_again_loses_no_column(summarize):
    write_lines({"text": DOC, "input_summary": "a", "summary": "b"})
    summarize("in.jsonl", "--output=out.parquet")
    expected = {"text": DOC, "input_summary": "a", "input_summary_2": "b", "summary": LEAD}
    assert pq.read_table("out.parquet").to_pylist() == [expected]


def test_several_inputs_give_all_their_columns(summarize):
    write_lines({"text": "It rained.", "site": "a"})
    Path("b.txt").write_text(DOC)
    summarize("in.jsonl", "b.txt", "--output=out.csv")
    assert READERS["csv"]("out.csv").to_dict("records") == [
        {"text": "It rained.", "site": "a", "id": "", "summary": "It rained."},
        {"text": "", "site": "", "id": "b.txt", "summary": LEAD},
    ]


def test_parquet_keeps_its_types(summarize):
    table = pa.table(
        {
            "text": pa.array([DOC, None], pa.large_string()),
            "small": pa.array([1, None], pa.int8()),
            "price": [Decimal("1.10"), None],
            "at": pa.array([1_700_000_000_123_456_789, None], pa.timestamp("ns", "UTC")),
            "site": pa.array(["a", "a"]).dictionary_encode(),
            "parts": [[{"name": "seal"}], []],
            "photo": [b"\xff", b""],
        }
    )
    pq.write_table(table, "in.parquet")
    summarize("in.parquet", "--output=out.parquet")
    expected = pq.read_table("in.parquet").append_column("summary", [[LEAD, ""]])
    assert pq.read_table("out.parquet").equals(expected)


def test_a_pandas_index_and_dtypes_survive(summarize):
    frame = pd.DataFrame({"text": [DOC, DOC], "count": pd.array([1, None], "Int64")}, [7, 3])
    frame.to_parquet("in.parquet")
    summarize("in.parquet", "--output=out.parquet")
    pd.testing.assert_frame_equal(pd.read_parquet("out.parquet"), frame.assign(summary=LEAD))


@pytest.mark.parametrize("batch_rows", [1, 256])
def test_json_types_are_found_from_all_the_rows(summarize, monkeypatch, batch_rows):
    monkeypatch.setattr(tables, "_BATCH_ROWS", batch_rows)
    write_lines(
        {"text": DOC, "number": 1, "mixed": True, "tags": [], "huge": 10**30},
        {"text": DOC, "number": 2.5, "mixed": 0.5, "tags": ["a"], "late": 3},
    )
    summarize("in.jsonl", "--output=out.parquet")
    assert pq.read_table("out.parquet").drop_columns(["text", "summary"]).to_pydict() == {
        "number": [1, 2.5],
        "mixed": ["True", "0.5"],
        "tags": [[], ["a"]],
        "huge": [str(10**30), None],
        "late": [None, 3],
    }


def test_excel_keeps_its_types(summarize):
    values = [DOC, 7, 2.5, True, datetime(2013, 5, 1, 9), "007", None]
    book = openpyxl.Workbook()
    book.active.append(["text", *"abcdef"])
    book.active.append(values)
    book.save("in.xlsx")
    summarize("in.xlsx", "--output=out.xlsx")
    found = [cell.value for cell in sheet_rows("out.xlsx")[1]]
    assert [(value, type(value)) for value in found] == [(v, type(v)) for v in [*values, LEAD]]


def test_what_excel_cannot_hold_becomes_text(summarize):
    row = {"text": DOC, "long": 2**60, "zoned": datetime(2013, 5, 1, tzinfo=UTC)}
    row |= {"old": date(1850, 1, 2), "list": ["é"], "paged": "a\fb"}
    pq.write_table(pa.Table.from_pylist([row]), "in.parquet")
    summarize("in.parquet", "--output=out.xlsx")
    expected = [str(2**60), "2013-05-01 00:00:00+00:00", "1850-01-02", '["é"]', "a_x000C_b"]
    assert [cell.value for cell in sheet_rows("out.xlsx")[1][1:-1]] == expected


def test_formulas_stay_text(summarize):
    formula = "=SUM(A1:A2) is the total."
    write_lines({"text": formula, "=head": "@cmd", "sum": "-1+2", "number": "-5", "error": "#N/A"})
    summarize("in.jsonl", "--output=out.xlsx")
    header, cells = sheet_rows("out.xlsx")
    assert {cell.data_type for cell in header + cells} == {"s"}
    assert cells[-1].value == formula
    summarize("in.jsonl", "--output=out.csv")
    assert list(csv.reader(Path("out.csv").read_text().splitlines())) == [
        ["text", "'=head", "sum", "number", "error", "summary"],
        [f"'{formula}", "'@cmd", "'-1+2", "-5", "#N/A", f"'{formula}"],
    ]


@pytest.mark.parametrize(("name", "output_format"), [("out.txt", "text"), ("out.jsonl", "jsonl")])
def test_the_name_gives_the_format(summarize, name, output_format):
    summarize(f"--output={name}", stdin=DOC)
    assert Path(name).read_text() == summarize(f"--format={output_format}", stdin=DOC).stdout


@pytest.mark.parametrize("name", ["in.jsonl", "link.jsonl"])
def test_an_input_is_never_replaced(summarize, name):
    write_lines({"text": DOC})
    Path("link.jsonl").symlink_to("in.jsonl")
    assert "is an input" in summarize("in.jsonl", f"--output={name}", status=1).stderr
    assert json.loads(Path("in.jsonl").read_text()) == {"text": DOC}


@pytest.mark.parametrize(
    ("name", "last_row", "message"),
    [
        ("out.jsonl", {"text": {"not": "text"}}, "line 41"),
        ("out.parquet", {"text": "word " * 50_000}, "line 41: a sentence runs"),
        ("out.parquet", {"text": DOC, "note": "\ud800"}, "Write a .csv file"),
        ("out.xlsx", {"text": DOC, "note": "a" * 40_000}, "line 41: the column 'note' has 40,000"),
    ],
)
def test_a_failure_leaves_the_old_output(summarize, name, last_row, message):
    write_lines(*[{"text": DOC}] * 40, last_row)
    Path(name).write_text("old")
    assert message in summarize("in.jsonl", f"--output={name}", status=1).stderr
    assert Path(name).read_text() == "old"
    assert {path.name for path in Path().iterdir()} == {"in.jsonl", name}


def test_all_sentences_gives_each_one_its_score_and_marks_the_chosen(summarize):
    text = "# Pumps\n\nThe pump failed. Crews found a seal. It rained."
    row = json.loads(summarize("--all-sentences", "--sentences=2", stdin=text).stdout)
    found = [(text[s["start"] : s["end"]], s["score"], s["chosen"]) for s in row["all_sentences"]]
    assert found == [
        ("Pumps", 1, False),
        ("The pump failed.", 1 / 2, True),
        ("Crews found a seal.", 1 / 3, True),
        ("It rained.", 1 / 4, False),
    ]
    refusal = summarize("--all-sentences", "--output=out.csv", stdin=text, status=2)
    assert "cannot write csv" in refusal.stderr
