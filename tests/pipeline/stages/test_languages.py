import json
from pathlib import Path

import pandas as pd
import pytest

from latsum.corpus.limits import MAX_SENTENCE_CHARACTERS


def test_setting_the_language_is_enough(project):
    project.give_corpus([("Den 17. mai kom båtene. Det regnet.", ["Båten kom"])])
    params = Path("params.yaml")
    params.write_text(params.read_text().replace("language: en", "language: no"))
    project.run("tokenize", "oracle", "pairs@1", "predict_lead3@1", "score_lead3@1")
    sentences = pd.read_parquet("data/tokenize/test.parquet").sentences[0]
    assert sentences.tolist() == ["den 17. mai kom båtene .", "det regnet ."]
    # Two stems are shared, of five and of two.
    assert pd.read_parquet("data/oracle/test.parquet").gains[0] == pytest.approx([100 * 2 / 7])
    totals = json.loads(Path("data/totals/lead3/seed-1/totals.json").read_text())["test"]
    assert totals["rouge1"]["recall"] == 100
    assert totals["signature"].startswith("Unicode ROUGE (not official)|engine:fast|language:no")


def test_chinese_is_counted_by_character(project):
    project.give_corpus([("水泵坏了。工人换了密封圈。", ["换了泵"])])
    project.set(tokenize={"language": "zh"})
    project.run("tokenize", "oracle")
    sentences = pd.read_parquet("data/tokenize/test.parquet").sentences[0]
    assert sentences.tolist() == ["水 泵 坏 了 。", "工 人 换 了 密 封 圈 。"]
    # Two characters of seven and of three are shared, and one pair of six and of two.
    gains = pd.read_parquet("data/oracle/test.parquet").gains[0]
    assert gains[0] == pytest.approx(100 * (4 / 10 + 2 / 8) / 2)


def test_own_abbreviations_hold_in_documents_and_references(project):
    project.give_corpus([("Kpt. Hale came to the pump. It rained.", ["Kpt. Hale came"])])
    project.set(tokenize={"abbreviations": ["Kpt."]})
    project.run("tokenize")
    row = pd.read_parquet("data/tokenize/test.parquet").iloc[0]
    assert row.originals.tolist() == ["Kpt. Hale came to the pump.", "It rained."]
    assert row.references.tolist() == ["kpt. hale came ."]


def test_lines_as_sentences_and_a_warning_that_names_the_language(project):
    project.give_corpus([("Насос сломался. Да\nПришла весна", ["Насос сломался"])])
    project.set(tokenize={"sentence_per_line": True, "check_language": False})
    assert "tokenize.language" in project.latsum("run", "tokenize").stderr
    originals = pd.read_parquet("data/tokenize/test.parquet").originals[0]
    assert originals.tolist() == ["Насос сломался. Да", "Пришла весна"]


@pytest.mark.parametrize(
    ("document", "message"),
    [
        pytest.param("ปั๊มเสียเมื่อวันจันทร์", "without spaces", id="Thai"),
        pytest.param(
            "pump\n" * (MAX_SENTENCE_CHARACTERS // 4) + ".", "': a sentence runs", id="long"
        ),
    ],
)
def test_text_that_cannot_be_split_is_refused(project, document, message):
    project.give_corpus([(document, ["Pump"])])
    result = project.latsum("run", "tokenize")
    assert result.exit_code != 0
    assert message in result.stderr
    assert not Path("data/tokenize").exists()


def test_a_corpus_in_another_language_is_not_read_as_english_by_default(project):
    project.give_corpus([("Am 5. Mai fiel die Pumpe aus. Der Grund war ein Ventil.", ["Pumpe"])])
    assert (
        "Set `tokenize.language` in params.yaml to de" in project.latsum("run", "tokenize").stderr
    )
    assert not Path("data/tokenize").exists()


def test_a_foreign_row_of_an_english_corpus_is_scored_with_all_its_letters(project):
    english = "The crews found that the seal of the pump was cracked, and they put in a new one. "
    rows = [(english * 2, ["The seal was cracked"])] * 9
    project.give_corpus([("Насос сломался 5 мая.", ["Кошка спала 5 часов."]), *rows])
    project.set(score={"engine": "fast"})
    project.run("tokenize", "predict_lead3@1", "score_lead3@1")
    assert pd.read_parquet("data/score/lead3/seed-1/test.parquet").rouge1_f[0] == 25
