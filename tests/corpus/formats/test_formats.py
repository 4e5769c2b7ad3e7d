import datetime
import json
import subprocess
import sys
from decimal import Decimal

import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from openpyxl import Workbook

from latsum.corpus.formats.tables import read_rows, read_whole_table
from latsum.errors import LatsumError

HEADER = ["id", "report", "gist"]
ROWS = [["007", 'Pump, seal.\nCafé "B".', "None"], ["7", "Rain fell.", "N/A"]]
OBJECTS = [dict(zip(HEADER, row, strict=True)) for row in ROWS]
COLUMNS = {name: [row[name] for row in OBJECTS] for name in HEADER}


def read(path):
    rows = read_rows(path, ["report", "gist"], ["id"])
    return [[row.text(name) for name in HEADER] for row in rows]


def workbook(path, hidden=(), **sheets):
    book = Workbook()
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        sheet.sheet_state = "hidden" if title in hidden else "visible"
        for row in rows:
            sheet.append(row)
        sheet.cell(len(rows) + 9, 9).number_format = "0.00"  # formatted, and so stored, but empty
    book.save(path)
    return path


@pytest.mark.parametrize(
    "text",
    [
        json.dumps(OBJECTS),
        "\ufeff" + json.dumps(OBJECTS, indent=2).replace("\n", "\r\n"),
        json.dumps({"version": 1, "tags": ["a"], "data": OBJECTS}, indent=2),
        json.dumps(COLUMNS),
        json.dumps({name: dict(enumerate(cells)) for name, cells in COLUMNS.items()}),
        "\n\n".join(map(json.dumps, OBJECTS)),
    ],
    ids=["list", "windows", "wrapped", "columns", "pandas", "lines"],
)
def test_each_shape_of_json_gives_the_same_rows(tmp_path, text):
    (tmp_path / "t.json").write_bytes(text.encode())
    assert read(tmp_path / "t.json") == ROWS


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "no rows"),
        ("[]", "no rows"),
        ("{}", "no rows"),
        ('[\n{"report": "a"},\n{"report": "cut', "line 3 is not JSON"),
        (json.dumps([*OBJECTS, "text"]), "row 3 is not an object"),
        (json.dumps({"train": OBJECTS, "test": OBJECTS}), "several lists of rows: 'train', 'test'"),
        ('[{"body": "a", "gist": "b"}]', "no column 'report'.*'body', 'gist'"),
    ],
    ids=lambda value: value[:12],
)
def test_faulty_json_is_refused_with_the_cause(tmp_path, text, message):
    (tmp_path / "t.json").write_text(text)
    with pytest.raises(LatsumError, match=f"t.json.*{message}"):
        read(tmp_path / "t.json")


@pytest.mark.parametrize(
    "sheets",
    [
        {"a": [HEADER, *ROWS]},
        {"a": [["May's reports"], [], ["ID", "Report ", "gist"], ROWS[0], [], [" "], ROWS[1]]},
        {"a": [[None, *row] for row in (HEADER, *ROWS)]},
        {"a": [HEADER, [*ROWS[0], "a note"], HEADER, [7, *ROWS[1][1:]]]},
        {"a": [HEADER, ["007", 'Pump, seal._x000D_\nCafé "B".', "None"], ROWS[1]]},
        {"notes": [["About", "this"]], "old": [HEADER, ROWS[0]], "a": [HEADER, *ROWS]},
    ],
    ids=["clean", "title", "margin", "untidy", "windows", "sheets"],
)
def test_a_workbook_as_people_keep_it_reads_as_the_clean_one(tmp_path, sheets):
    assert read(workbook(tmp_path / "t.XLSX", hidden=["old"], **sheets)) == ROWS


def test_a_faulty_workbook_is_refused_with_the_cause(tmp_path):
    (tmp_path / "text.xlsx").write_text("id,report,gist\n")
    for path, message in [
        (tmp_path / "text.xlsx", "not an Excel workbook"),
        (tmp_path / "old.xls", r"save it as .*\.xlsx"),
        (workbook(tmp_path / "empty.xlsx"), "no rows"),
        (workbook(tmp_path / "two.xlsx", a=[HEADER], b=[HEADER]), "several sheets: 'a', 'b'"),
        (workbook(tmp_path / "c.xlsx", a=[["x"]], b=[["body", "gist"]]), "are: 'body', 'gist'"),
    ]:
        with pytest.raises(LatsumError, match=f"{path.name}.*{message}"):
            read(path)


def test_a_list_of_sentences_is_a_sentence_a_line(tmp_path):
    row = {"report": ["Dr. Vale\r\nleft", " ", None, "It rained. "], "gist": [["a", "b"], "c"]}
    (tmp_path / "t.jsonl").write_text(json.dumps(row))
    [row] = read_rows(tmp_path / "t.jsonl", ["report", "gist"])
    assert row.document("report") == "Dr. Vale left\nIt rained."
    assert row.texts("gist") == ["a\nb", "c"]


def test_a_whole_parquet_table_can_be_written_back(tmp_path):
    original = pa.table(
        {
            "n": pa.array([1, None], pa.int8()),
            "Report": ["a", None],
            "price": [Decimal("1.10"), None],
            "day": [datetime.date(2020, 5, 1), None],
            "tags": [[{"k": 1.5}], None],
        }
    )
    pq.write_table(original, tmp_path / "t.parquet")
    table = read_whole_table(tmp_path / "t.parquet", ["report"])
    rows = list(table.rows)
    assert [row.text("report") for row in rows] == ["a", ""]
    written = [dict(zip(table.columns, row.values, strict=True)) for row in rows]
    assert pa.Table.from_pylist(written, table.schema).equals(original)


@pytest.mark.parametrize(
    ("name", "text", "columns", "values"),
    [
        (
            "t.csv",
            "n,report,n\n007,a,1\n\n,,\n",
            ["n", "report", "n"],
            [["007", "a", "1"], [""] * 3],
        ),
        ("t.csv", 'report\na\n\n""\nb\n', ["report"], [["a"], [""], [""], ["b"]]),
        ("t.jsonl", '{"report": "a"}\n{"n": 1.5}', ["report", "n"], [["a", None], [None, 1.5]]),
    ],
    ids=["csv", "one column", "jsonl"],
)
def test_a_whole_table_keeps_every_column_and_empty_rows(tmp_path, name, text, columns, values):
    (tmp_path / name).write_text(text)
    table = read_whole_table(tmp_path / name, ["report"])
    assert (table.columns, [row.values for row in table.rows]) == (columns, values)


def test_the_decoder_loads_no_heavy_library():
    code = "import sys, latsum.corpus.formats.tables\n"
    code += "assert not {'pyarrow', 'openpyxl'} & set(sys.modules)"
    subprocess.run([sys.executable, "-c", code], check=True)
