import csv
import json
import random

import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from latsum.corpus.formats.tables import read_rows
from latsum.corpus.limits import MAX_CHARACTERS
from latsum.errors import LatsumError

CLEAN = 'id,report,gist\n007,"Pump, seal; hall.\nCafé ""B"".",None\n7,Rain fell.,N/A\n'
ROWS = [("007", 'Pump, seal; hall.\nCafé "B".', "None"), ("7", "Rain fell.", "N/A")]
OBJECTS = [dict(zip(("id", "report", "gist"), row, strict=True)) for row in ROWS]
JSON_LINES = "".join(json.dumps(row) + "\n" for row in OBJECTS)


def separated(mark):
    return CLEAN.replace(",", mark).replace(f"Pump{mark}", "Pump,")


def read(path, content=None, encoding="utf-8"):
    if content is not None:
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
    rows = read_rows(path, ["report", "gist"], ["id"], encoding=encoding)
    return [(row.text("id"), row.text("report"), row.text("gist")) for row in rows]


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("clean.csv", CLEAN),
        ("UPPER.CSV", CLEAN),
        ("bom.csv", "\ufeff" + CLEAN),
        ("crlf.csv", CLEAN.replace("\n", "\r\n")),
        ("cr.csv", CLEAN.replace("\n", "\r")),
        ("semicolons.csv", separated(";")),
        ("tabs.csv", separated("\t")),
        ("tabs.tsv", separated("\t")),
        ("spaced.csv", separated(", ")),
        ("header.csv", CLEAN.replace("id,report", "ID, Report ")),
        ("empty-rows.csv", "\n" + CLEAN.replace("\n7", "\n\n,,\n7") + " \n,,\n"),
        ("title.csv", 'Report\n"May, 2020",,\n\n' + CLEAN),
        ("excel-hint.csv", "sep=;\n" + separated(";")),
        ("second-header.csv", CLEAN.replace("\n7", "\nid,report,gist\n7")),
        ("clean.jsonl", JSON_LINES),
        ("WINDOWS.JSONL", "\ufeff" + JSON_LINES.replace("\n", "\r\n\r\n")),
        ("keys.jsonl", JSON_LINES.replace('"report"', '"Report "', 1).replace('"7"', "7")),
    ],
    ids=lambda value: value if "\n" not in value and "\r" not in value else "",
)
def test_a_file_as_people_save_it_reads_as_the_clean_one(tmp_path, name, content):
    assert read(tmp_path / name, content) == ROWS


def test_parquet_gives_text_for_numbers_and_nulls(tmp_path):
    table = pa.table({"ID": [7, 8], "report": ["None", None], "gist": [float("nan"), 1.5]})
    pq.write_table(table, tmp_path / "t.PARQUET")
    assert read(tmp_path / "t.PARQUET") == [("7", "None", ""), ("8", "", "1.5")]


def test_a_key_that_some_lines_omit_is_null(tmp_path):
    content = '{"report": "a"}\n{"report": NaN, "gist": "b\u2028c"}\n'
    assert read(tmp_path / "t.jsonl", content) == [("", "a", ""), ("", "", "b\u2028c")]


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("t.csv", "key;body;gist\n1;a, b, c, d;e\n", "no column 'report'.*'key', 'body', 'gist'"),
        ("t.csv", "My title,,\nkey,body,note\n1,a,b\n", "are: 'key', 'body', 'note'"),
        ("t.jsonl", '{"body": "a", "gist": "b"}\n', "no column 'report'.*'body', 'gist'"),
        ("t.csv", "Report,REPORT,gist\na,b,c\n", "2 columns named 'report'"),
        ("t.csv", CLEAN + "8,one, two,three\n", "line 5: the header has 3 cells.* has 4"),
        ("t.csv", "Title\n" + CLEAN + "8,cut\n", "line 6: the header has 3 cells.* has 2"),
        ("t.csv", 'report,gist\na,"open\nb,c\n', "line 2: a quote is not closed"),
        ("t.csv", 'report,gist\na,"open\nb,"c"\nd,e\n', "line 2: a quote is not closed"),
        ("t.csv", CLEAN.encode("cp1252"), "not utf-8 text.*--encoding"),
        ("t.csv", CLEAN.encode("utf-16"), "not utf-8 text.*--encoding"),
        ("t.csv", "report,gist\na,b\n".encode("utf-16-le"), "NUL.*utf-16-le.*--encoding"),
        ("t.jsonl", JSON_LINES.encode("utf-16-be"), "NUL.*--encoding"),
        ("t.json", JSON_LINES.encode("utf-32-le"), "NUL.*--encoding"),
        ("t.csv", CLEAN + "8,a,b" + "\0" * 99, "NUL characters, so it is damaged"),
        ("t.jsonl", json.dumps({"report": "I\0t\0", "gist": "b"}), "line 1.*full of NUL"),
        ("t.tsv", 'report\tgist\na\t"b\nc\td\ne\tA 5"\n', "line 2: a quote opens.*line 4"),
        ("t.tsv", 'report\tgist\n"A," he said\tb\nc\td\ne\n', "line 4: the header has 2"),
        ("t.tsv", 'report\tgist\n"a\nb"\tc\nd\t"cut\n', "line 4: a quote is not closed"),
        ("t.csv", "", "no rows"),
        ("t.jsonl", JSON_LINES + '{"report": "cut', "line 3 is not JSON"),
        ("t.jsonl", json.dumps(OBJECTS), "line 1 is not an object"),
        ("t.jsonl", '{"report": ["a"], "gist": "b"}', "line 1.*'report' holds a list"),
        ("t.jsonl", r'{"report": "\ud83d", "gist": "b"}', "line 1.*half of a character"),
        ("t.parquet", CLEAN, "not Parquet"),
        ("t.docx", CLEAN, r"\.parquet, \.csv"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_a_faulty_file_is_refused_with_its_name_and_the_cause(tmp_path, name, content, message):
    with pytest.raises(LatsumError, match=f"{name}.*{message}"):
        read(tmp_path / name, content)


def test_a_missing_parquet_column_lists_the_real_ones(tmp_path):
    pq.write_table(pa.table({"body": ["a"], "gist": ["b"]}), tmp_path / "t.parquet")
    with pytest.raises(LatsumError, match=r"no column 'report'.*'body', 'gist'"):
        read(tmp_path / "t.parquet")


@pytest.mark.parametrize("encoding", ["cp1252", "utf-16", "utf-16-le", "UTF8"])
def test_a_named_encoding_is_used(tmp_path, encoding):
    assert read(tmp_path / "t.csv", CLEAN.encode(encoding), encoding) == ROWS


def test_an_unknown_encoding_is_named(tmp_path):
    with pytest.raises(LatsumError, match="'utf-9' is not a text encoding"):
        read(tmp_path / "t.csv", CLEAN, "utf-9")


@pytest.mark.parametrize(
    ("name", "layout"),
    [("t.csv", "report,gist\nTEXT,b\n"), ("t.jsonl", '\n{"report": "TEXT", "gist": "b"}\n')],
)
def test_long_cells_load_up_to_the_limit(tmp_path, name, layout):
    for size in (140_000, MAX_CHARACTERS):
        [(_, report, _)] = read(tmp_path / name, layout.replace("TEXT", "x" * size))
        assert len(report) == size
    with pytest.raises(LatsumError, match=r"line 2.*limit of 5,000,000"):
        read(tmp_path / name, layout.replace("TEXT", "x" * (MAX_CHARACTERS + 1)))


@pytest.mark.parametrize("count", [2_000, pytest.param(200_000, marks=pytest.mark.slow)])
def test_rows_with_quoted_newlines_are_counted_exactly(tmp_path, count):
    content = "id,report,gist\n" + "".join(f'{i},"a\n\nb",c\n' for i in range(count))
    assert read(tmp_path / "t.csv", content) == [(str(i), "a\n\nb", "c") for i in range(count)]


@pytest.mark.parametrize("separator", [",", ";", "\t", "|"])
def test_random_cells_come_back_as_written(tmp_path, separator):
    rng = random.Random(separator)

    def cell():
        return rng.choice('a",;|') + "".join(
            rng.choices('ab é,;|\t"\n\u2028\\', k=rng.randrange(9))
        )

    rows = [(cell(), cell(), cell()) for _ in range(300)]
    with (tmp_path / "t.csv").open("w", encoding="utf-8", newline="") as file:
        csv.writer(file, delimiter=separator).writerows([("id", "report", "gist"), *rows])
    assert read(tmp_path / "t.csv") == rows


@pytest.mark.parametrize("separator", ["\t", "|"])
@pytest.mark.parametrize("width", [1, 3])
def test_quotes_are_text_in_a_file_that_was_written_with_no_quoting(tmp_path, separator, width):
    texts = ['"It failed," he said.', '"It failed. It rained.', '"Stop."', 'The pipe is 5"', "A, b"]
    rows = [["report", "id", "gist"], *([text, "1", text] for text in texts)]
    (tmp_path / "t.tsv").write_text("".join(separator.join(row[:width]) + "\n" for row in rows))
    assert [row.text("report") for row in read_rows(tmp_path / "t.tsv", ["report"])] == texts


@pytest.mark.parametrize("columns", [["report"], ["id", "report"], ["report", "id", "gist"]])
def test_a_tsv_that_pandas_wrote_keeps_its_line_breaks_and_quotes(tmp_path, columns):
    texts = ['"It failed," he said.\n\nIt rained.', "A, b", 'The pipe is 5"', "A\tb"]
    pd.DataFrame(dict.fromkeys(columns, texts)).to_csv(tmp_path / "t.tsv", sep="\t", index=False)
    assert [row.text("report") for row in read_rows(tmp_path / "t.tsv", ["report"])] == texts


def test_a_typed_row_does_not_change_the_quoted_ones_above_it(tmp_path):
    content = 'report\tgist\n"""No,"" he said."\ta\n"Yes," she said.\tb\n'
    assert [row[1] for row in read(tmp_path / "t.tsv", content)] == [
        '"No," he said.',
        '"Yes," she said.',
    ]
