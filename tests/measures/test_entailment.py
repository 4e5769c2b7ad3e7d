import json
import random
import shutil
from itertools import pairwise
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from click.testing import CliRunner

import latsum
from latsum.cli import main
from latsum.measures import entailment
from latsum.measures.measure import Texts
from latsum.measures.passages import pieces, windows


class WordJudge:
    """A token is a word, and a premise entails whatever is made of its words."""

    signature, network, window, room = "words", None, 20, 20

    def __init__(self):
        self.asked = []

    def length(self, text):
        return len(text.split())

    def entails(self, pairs):
        self.asked += pairs
        assert all(self.length(a) + self.length(b) <= self.room for a, b in pairs)
        return [set(claim.split()) <= set(premise.split()) for premise, claim in pairs]


@pytest.fixture
def judge(monkeypatch):
    judge = WordJudge()
    monkeypatch.setattr(entailment, "_judge", lambda *_: judge)
    return judge


def shares(summary, references, document):
    texts = Texts(["x"], [summary], [references], [document])
    return [
        values.item() for values in entailment.Entailment("", "en", "cpu").score(texts).values()
    ]


def numbered(start, end, each=4):
    words = [f"w{number}" for number in range(start, end)]
    return "\n".join(" ".join(words[i : i + each]) for i in range(0, len(words), each))


def test_both_shares_by_hand(judge):
    # The references' sentences are pooled: three of their four are in the summary.
    found = shares("a b\nc d\ne z\nb c", ["a d\nq", "e\nb"], "a b c\nd e")
    assert found == [75, 75]


def test_a_blank_summary_scores_0_and_a_blank_document_nothing(judge, caplog):
    assert shares("", ["a"], "a") == [0, 0]
    assert np.isnan(shares("a", ["a"], " ")[1])
    assert "the document is blank" in caplog.text


def test_a_whole_copied_sentence_needs_no_model_but_a_part_does(judge):
    assert shares("A b , c .\nb , c", ["a B, c."], "z\na b , c .") == [100, 100]
    assert [claim for _, claim in judge.asked] == ["b , c"]


def test_the_closest_sentences_come_first_and_end_the_search(judge):
    assert shares("w401 w2", ["w401 w2"], numbered(0, 500))[1] == 100
    assert judge.asked == [("w0 w1 w2 w3 w400 w401 w402 w403", "w401 w2")]


@pytest.mark.parametrize("each", [1, 4, 9, 500])
def test_a_claim_is_denied_only_after_every_word_was_read(judge, each):
    text = numbered(0, 500, each)
    for found in (shares("absent", ["absent"], text)[1], shares(text, ["absent"], text)[0]):
        assert found == 0
    read = [word for premise, _ in judge.asked for word in premise.split()]
    assert all(read.count(word) >= 2 for word in text.split())


def test_a_long_claim_is_judged_to_its_end(judge, caplog):
    claim, document = "w1 w50 " * 30, numbered(0, 100)
    assert shares(claim, ["w1"], document)[1] == 100
    assert shares(f"{claim} absent", ["w1"], document)[1] == 0
    assert "It is judged in pieces" in caplog.text


def test_windows_and_pieces_lose_nothing():
    rng = random.Random(0)
    for _ in range(300):
        lengths, room = [rng.randint(1, 10) for _ in range(rng.randint(1, 12))], rng.randint(10, 30)
        runs = list(windows(lengths, room))
        assert {i for run in runs for i in run} == set(range(len(lengths)))
        assert all(sum(lengths[i] for i in run) <= room for run in runs)
        for a, b in pairwise(range(len(lengths))):
            assert any(a in run and b in run for run in runs) == (lengths[a] + lengths[b] <= room)
        text = "".join(rng.choices("ab泵 ", k=rng.randint(1, 80)))
        parts = pieces(text, len, room)
        assert "".join(parts).replace(" ", "") == text.replace(" ", "")
        assert all(len(part) <= room for part in parts)


def test_verdicts_equal_the_models_own_one_by_one(classifier, monkeypatch):
    from transformers import pipeline

    monkeypatch.setattr("latsum.measures.inference._BATCH_TOKENS", 100)
    rng = random.Random(0)
    summaries, references = (
        [" ".join(rng.choices(letters, k=rng.randint(1, 15))) for _ in range(60)]
        for letters in ("abcdefg", "hijklmn")
    )
    plain, expected = pipeline("text-classification", classifier, device="cpu"), []
    for summary, reference in zip(summaries, references, strict=True):
        best = plain({"text": summary, "text_pair": reference})
        expected.append(100 * (best["label"] == "ENTAILMENT" and best["score"] > 0.5))
    assert set(expected) == {0, 100}
    metrics = [f"entailment:{classifier}"]
    scores = latsum.score_batch(summaries, references, metrics=metrics, language="en")
    assert scores["entailment_reference"].tolist() == expected
    assert "entailment_summary" not in scores


def test_a_real_window_is_never_overrun(classifier):
    long = "pump " * 30 + "x" * 90 + " [SEP] 泵" * 20
    metrics = f"entailment:{classifier}"
    scores = latsum.score_pair(long, "a " + long, metrics=metrics, document="b " + long)
    assert {scores["entailment_reference"], scores["entailment_summary"]} <= {0, 100}


def test_models_that_cannot_judge(encoder, classifier, tmp_path):
    headless = shutil.copytree(encoder, tmp_path / "headless")
    shutil.copy(Path(classifier, "config.json"), headless)
    faults = {encoder: "no NLI model", headless: "lacks some", tmp_path / "no": "Cannot load"}
    for model, message in faults.items():
        with pytest.raises(latsum.LatsumError, match=message):
            latsum.score_pair("a", "a", metrics=f"entailment:{model}", language="en")


def test_a_models_own_code_never_runs(tmp_path):
    config = {"model_type": "own", "auto_map": {"AutoConfig": "own.Config"}}
    (tmp_path / "config.json").write_text(json.dumps(config))
    (tmp_path / "own.py").write_text(f"open({str(tmp_path / 'ran')!r}, 'w')")
    for name in ("entailment", "bertscore"):
        with pytest.raises(latsum.LatsumError, match="custom code"):
            latsum.score_pair("a", "a", metrics=f"{name}:{tmp_path}", language="en")
    assert not (tmp_path / "ran").exists()


def test_the_command_finds_each_rows_document(judge, in_an_awkward_folder):
    def score(*arguments):
        arguments = ["score", *arguments, "--metric", "entailment", "--per-document", "out.csv"]
        result = CliRunner().invoke(main, arguments, catch_exceptions=False)
        assert result.exit_code == 0, result.output
        return result, pd.read_csv("out.csv")

    rows = {
        "summary": ["Cats sleep.", "Rain fell.", "Pumps leak.<q>Seals hold."],
        "reference": ["Cats sleep.", "", "Crews came."],
        "article": ["Dogs bark. Cats sleep.", "Rain fell.", "It was late. Pumps leak. It rained."],
    }
    pd.DataFrame(rows).to_csv("t.csv", index=False)
    result, table = score("t.csv")
    assert table.entailment_summary.fillna(-1).tolist() == [100, -1, 50]
    assert "entailment_summary     75.000" in result.stdout
    assert "Signature: entailment|words|" in result.stdout

    for name, lines in rows.items():
        Path(name).write_text("\n" + "\n".join(lines))
    _, of_lines = score("summary", "--references", "reference", "--documents", "article")
    assert of_lines.entailment_summary.equals(table.entailment_summary)
    result, table = score("summary", "--references", "reference")
    assert "--documents FILE" in result.stderr
    assert "entailment_summary" not in table


@pytest.mark.slow
@pytest.mark.parametrize(
    ("language", "document", "true", "false"),
    [
        ("en", "The pump failed on Monday.", "A pump broke down.", "The pump did not fail."),
        ("de", "Die Pumpe fiel am Montag aus.", "Eine Pumpe fiel aus.", "Die Pumpe fiel nie aus."),
    ],
)
def test_the_default_models_on_the_end_of_a_long_document(language, document, true, false):
    filler = {"en": "Crews met at noon. ", "de": "Die Leute trafen sich mittags. "}[language]
    options = {"metrics": "entailment", "language": language, "document": 110 * filler + document}
    for summary, share in ((true, 100), (false, 0)):
        assert latsum.score_pair(summary, document, **options)["entailment_summary"] == share
