"""`latsum compare` on files of per-document scores."""

import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from click.testing import CliRunner

from latsum.cli import main
from tests.cli.test_compare import compare, report

STEPS = np.arange(20)
A = pd.DataFrame({"id": STEPS, "fluency": 0.5 + STEPS / 64, "repetition": 2.0 + STEPS % 2})
B = A.assign(fluency=A.fluency - 0.125, repetition=A.repetition + 1)


@pytest.fixture(autouse=True)
def _files(in_an_awkward_folder):
    A.to_csv("a.csv", index=False)
    B.to_csv("b.csv", index=False)


def test_gains_by_hand():
    found = report("a.csv", "b.csv")
    assert list(found) == ["fluency", "repetition", "documents"]
    assert [found["fluency"][key] for key in ("gain", "low", "verdict")] == [0.125, 0.125, "higher"]
    assert [found["repetition"][key] for key in ("a", "b", "verdict")] == [2.5, 3.5, "better"]
    assert found["fluency"]["corrected_p"] == 2 * found["fluency"]["p"]
    assert "+0.1250" in compare("a.csv", "b.csv").stdout


def with_a_title(rows, name):
    Path(name).write_text("Scores, second run\n\n" + rows.to_csv(index=False))


SAVED = {
    "b.parquet": lambda rows, name: rows.astype({"id": float}).to_parquet(name),
    "b.jsonl": lambda rows, name: rows.to_json(name, orient="records", lines=True),
    "b.json": lambda rows, name: rows.to_json(name),
    "b.xlsx": lambda rows, name: rows.to_excel(name),
    "german.csv": lambda rows, name: rows.to_csv(name, sep=";", decimal=",", encoding="utf-8-sig"),
    "titled.csv": with_a_title,
    "capitals.tsv": lambda rows, name: rows.rename(columns=str.upper).to_csv(name, sep="\t"),
    "doc_id.csv": lambda rows, name: rows.rename(columns={"id": "doc_id"}).to_csv(name),
    "more.csv": lambda rows, name: rows.assign(summary="text", seed=1).to_csv(name),
}


@pytest.mark.parametrize("name", SAVED)
def test_the_way_of_saving_and_the_order_change_nothing(name):
    SAVED[name](B.sample(frac=1, random_state=0), name)
    assert report("a.csv", name) == report("a.csv", "b.csv")


def test_our_own_scores_compare_as_their_summaries_do():
    rng = np.random.default_rng(0)
    references = [" ".join(rng.choice(list("abcdef"), 8)) for _ in STEPS]
    for name in "xy":
        summaries = [" ".join(rng.choice(list("abcdef"), 8)) for _ in STEPS]
        pd.DataFrame({"summary": summaries, "reference": references}).to_csv(f"{name}.csv")
        arguments = ["score", f"{name}.csv", "--per-document", f"{name}.jsonl", "--language", "en"]
        assert CliRunner().invoke(main, arguments).exit_code == 0
    of_texts, of_scores = report("x.csv", "y.csv"), report("x.jsonl", "y.jsonl")
    assert list(of_scores) == ["rouge1_f", "rouge2_f", "rougeL_f", "documents"]
    assert of_scores["rouge2_f"] == pytest.approx(of_texts["rouge2"], abs=0.001)
    assert "rouge1_recall" in report("x.jsonl", "y.jsonl", "--column", "rouge1_recall")


def test_nested_and_differently_named_columns():
    lines = (json.dumps({"id": row.id, "judge": {"f": row.fluency}}) for row in B.itertuples())
    Path("b.jsonl").write_text("\n".join(lines))
    found = report("a.csv", "b.jsonl", "--column", "fluency=judge_f")
    assert found["fluency=judge_f"]["gain"] == 0.125


def test_only_shared_rows_count_on_request():
    B[5:].assign(repetition=B.repetition.where(B.id > 9), own=1).to_csv("b.csv")
    found = report("a.csv", "b.csv", "--shared")
    assert (found["fluency"]["documents"], found["repetition"]["documents"]) == (15, 10)
    assert found["fluency"]["a"] == A.fluency[5:].mean()
    shown = compare("a.csv", "b.csv", "--shared").stdout
    for words in ("on 10 documents", "b.csv lacks 5", "Only b.csv has numbers for 'own'"):
        assert words in shown


def test_rows_without_ids_pair_by_number_unless_they_were_reordered():
    for name, rows in (("a.csv", A), ("b.csv", B)):
        rows.rename(columns={"id": "story"}).to_csv(name, index=False)
    assert "paired by its number" in compare("a.csv", "b.csv").stdout
    pd.read_csv("b.csv")[::-1].to_csv("b.csv", index=False)
    assert "values of 'story' in different orders" in compare("a.csv", "b.csv").stderr
    assert report("a.csv", "b.csv", "--id-column", "story")["fluency"]["low"] == 0.125


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        (B[:-2], "b.csv lacks 2 of the other file's rows, such as '18'"),
        (B.assign(id=B.id + 100), "share no id: a.csv starts with '0', and b.csv with '100'"),
        (B.assign(id=B.id // 2), "has the id '0' 2 times"),
        (B.assign(id=B.id.where(B.id < 19)), "line 21 has no 'id'"),
        (B.assign(fluency=B.fluency.where(B.id != 3)), "no 'fluency' for 1 rows"),
        (B.assign(fluency=100 * B.fluency), "from 0 to 1 in a.csv"),
        (
            B.assign(fluency=["failed", *B.fluency[1:]]),
            "line 2: the column 'fluency' holds 'failed'",
        ),
        (B.assign(fluency=[np.inf, *B.fluency[1:]]), "finite number"),
        (B.assign(fluency="1,234"), "decimals or thousands"),
        (B.set_axis(["id", "x", "y"], axis=1), "b.csv has 'x', 'y'. Pair two with --column"),
        (B.set_axis(["id", "fluency", "fluency"], axis=1), "2 columns named 'fluency'"),
        (B[:0], "has no rows"),
    ],
)
def test_files_that_do_not_match_are_refused(rows, message):
    rows.to_csv("b.csv", index=False)
    result = compare("a.csv", "b.csv")
    assert result.exit_code == 1
    assert message in result.stderr
