import json
import random
from pathlib import Path

import pandas as pd
import pytest
from click.testing import CliRunner

from latsum.cli import main


def compare(*arguments):
    return CliRunner().invoke(main, ["compare", *arguments], catch_exceptions=False)


def report(*arguments):
    result = compare(*arguments, "--format", "json")
    assert result.exit_code == 0, result.output
    return json.loads(result.stdout)


@pytest.fixture(autouse=True)
def rows(tmp_path, monkeypatch):
    """Of each reference's four words, A has three or four, and B two."""
    monkeypatch.chdir(tmp_path)
    references = [[f"w{row}x{place}" for place in range(4)] for row in range(20)]
    table = pd.DataFrame({"id": range(20), "reference": map(" ".join, references)})
    a = [" ".join([*words[:3], words[3] * (1 + row % 2)]) for row, words in enumerate(references)]
    table.assign(summary=a).to_csv("a.csv", index=False)
    b = table.assign(summary=[" ".join([*words[:2], "no", "no"]) for words in references])
    b.to_csv("b.csv", index=False)
    return b


def test_a_gain_by_hand():
    found = report("a.csv", "b.csv")
    assert found["documents"] == 20
    assert [found["rouge1"][key] for key in ("a", "b", "gain")] == [87.5, 50, 37.5]
    assert 25 < found["rouge1"]["low"] < 37.5 < found["rouge1"]["high"] < 50
    assert found["rouge1"]["corrected_p"] == pytest.approx(3 * found["rouge1"]["p"])
    assert report("b.csv", "a.csv")["rougeL"]["verdict"] == "worse"
    assert "+37.50" in compare("a.csv", "b.csv").stdout
    assert compare("a.csv", "a.csv").stdout.count("not significant") == 3


def test_the_order_the_format_and_a_missing_reference_column_change_nothing(rows):
    order = random.Random(0).sample(range(20), 20)
    rows.iloc[order].drop(columns="reference").to_parquet("b.parquet")
    assert report("a.csv", "b.parquet") == report("a.csv", "b.csv")
    assert report("b.parquet", "a.csv") == report("b.csv", "a.csv")


def test_both_files_are_read_as_score_reads_them():
    lines = ["Насос сломался в мае.", "Кошка спала пять часов."]
    for name, mark in (("a.csv", " "), ("b.csv", "<q>")):
        rows = {"summary": mark.join(lines), "reference": [mark.join(lines[::-1]), ""]}
        pd.DataFrame(rows).to_csv(name, index=False)
    found = report("a.csv", "b.csv")
    assert (found["documents"], found["rougeL"]["a"], found["rougeL"]["b"]) == (1, 100, 100)
    assert "language:ru" in found["signature"]


def test_text_files(rows):
    Path("a.txt").write_text("\n".join(pd.read_csv("a.csv").summary))
    Path("b.txt").write_text("\n".join(rows.summary))
    Path("gold.txt").write_text("\n".join(rows.reference))
    assert report("a.txt", "b.txt", "--references", "gold.txt")["rouge1"]["gain"] == 37.5


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda rows: rows[:-2], "b.csv lacks 2 of the other file's rows, such as '18'"),
        (lambda rows: rows.assign(id=rows.id // 2), "has the id '0' 2 times"),
        (lambda rows: rows.assign(reference=rows.summary), "different references"),
        (lambda rows: rows.rename(columns={"summary": "output"}), "output"),
    ],
)
def test_rows_that_do_not_pair_are_refused(rows, change, message):
    change(rows).to_csv("b.csv", index=False)
    result = compare("a.csv", "b.csv")
    assert result.exit_code == 1
    assert message in result.stderr


def test_a_missing_file_or_reference_is_named(rows):
    assert "There is no file c.csv" in compare("a.csv", "c.csv").stderr
    rows.rename(columns={"reference": "gold"}).to_csv("b.csv", index=False)
    result = compare("b.csv", "b.csv")
    assert result.exit_code == 1
    assert "gold" in result.stderr
