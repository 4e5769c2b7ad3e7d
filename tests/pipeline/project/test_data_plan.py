"""What `init` finds in a corpus, and the params that follow."""

import textwrap
from pathlib import Path

import pytest

from latsum.errors import LatsumError
from latsum.pipeline.project.data_options import DataOptions
from latsum.pipeline.project.data_plan import plan_for_data
from tests.pipeline.project.corpora import reports, save


@pytest.fixture(autouse=True)
def _in_a_new_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def plan(rows, **options):
    return plan_for_data(DataOptions(save(rows), "text", ["gist"], **options), Path("new"))


@pytest.mark.parametrize("length", [1, 3, 7])
def test_training_is_sized_for_the_summaries(length):
    fitted = plan(reports(20, length)).fitted
    assert fitted["extractor"]["validation_sentences"] == length


def test_held_out_summaries_do_not_size_the_training():
    held_out = reports(21, 6)[3:]
    parts = {"train": reports(3, 2), "validation": held_out[:9], "test": held_out[9:]}
    rows = [{**row, "split": split} for split, part in parts.items() for row in part]
    assert plan(rows).fitted["extractor"]["validation_sentences"] == 2


def test_three_documents_are_enough_and_their_ids_can_be_ignored():
    download = plan([{**row, "id": 1} for row in reports(3)], id_column="").reading["download"]
    assert download["id_column"] is None


@pytest.mark.parametrize(
    ("text", "given", "language"),
    [
        ("The pump failed on Monday, and the crews found water in the hall.", None, "en"),
        ("La pompe est tombée en panne lundi, et les équipes ont trouvé de l'eau.", None, "fr"),
        ("Насос сломался в понедельник, и рабочие нашли воду в главном зале.", None, "ru"),
        ("Die Pumpe fiel am Montag aus, und das Wasser stand in der Halle.", "en", "en"),
    ],
)
def test_the_language_is_found_unless_it_is_given(text, given, language):
    rows = [{"text": f"{n} {text} {text}", "gist": f"{n} {text[:20]}"} for n in range(20)]
    found = plan(rows, language=given)
    assert found.reading["tokenize"]["language"] == language
    assert found.fitted["expect"]["start_from"] == "shipped"


def with_short_forms(text):
    """The splitter does not know `Kp.`, and would cut each line in two."""
    return text.replace(". ", ".\n").replace("The", "At Kp. The")


@pytest.mark.parametrize(
    ("change", "given", "by_line"),
    [
        (with_short_forms, None, True),
        (with_short_forms, False, False),
        (lambda text: "Ana: " + text.replace(". ", "\nBo: "), None, False),
        (lambda text: text.replace(". ", ".\n"), None, False),
        (lambda text: textwrap.fill(text, 45), None, False),
        (lambda text: "\n".join([text] * 3) + "\nThe end\nof it", None, False),
        (lambda text: "\n".join(["Ana: " + text.replace(".", " .")] * 3), None, False),
        (lambda text: text, True, True),
    ],
    ids=["lines", "told not", "chat", "no matter", "wrapped", "paragraphs", "long turns", "told"],
)
def test_lines_are_sentences_where_splitting_would_spoil_them(change, given, by_line):
    rows = [{**row, "text": change(row["text"])} for row in reports(12)]
    assert plan(rows, sentence_per_line=given).reading["tokenize"]["sentence_per_line"] is by_line


def test_swapped_columns_are_refused():
    with pytest.raises(LatsumError, match=r"45 words against 15.*--summary-column swapped"):
        plan([{"text": row["gist"], "gist": row["text"]} for row in reports(12)])


def test_abbreviations_go_into_the_params():
    reading = plan(reports(20, 1), abbreviations=("Kpt.",)).reading
    assert reading["tokenize"]["abbreviations"] == ["Kpt."]


def test_chinese_lengths_are_in_characters(caplog):
    rows = [{"text": f"水泵坏了{n}次。工人换了密封圈。", "gist": "水泵 坏了"} for n in range(20)]
    with caplog.at_level("INFO"):
        assert plan(rows).reading["tokenize"]["language"] == "zh"
    assert "median 13 characters, about 2 sentences" in caplog.text
