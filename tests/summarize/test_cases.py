"""Inputs that break other summarizers, through every kind of model."""

import json
from pathlib import Path

import pytest

from latsum import Summarizer, summarizing
from tests.summarize.texts import BYLINE, DOC, SENTENCES, random_sentences


@pytest.fixture(scope="module")
def summarizer(model):
    return Summarizer.load(model)


def chosen(summary):
    return [sentence.text for sentence in summary.sentences]


def test_two_sentences_when_three_are_asked_for(summarizer):
    assert chosen(summarizer(" ".join(SENTENCES[:2]), sentences=3)) == SENTENCES[:2]


@pytest.mark.parametrize(
    ("length", "count"),
    [("sentences=1", 1), ("sentences=4", 4), ("sentences=5", 5), ("ratio=0.1", 1), ("ratio=1", 5)],
)
def test_an_exact_length(run, model, length, count):
    lines = run("--model", model, f"--{length}", stdin=DOC).stdout.splitlines()
    assert len(lines) == count
    assert lines == [sentence for sentence in SENTENCES if sentence in lines]


@pytest.mark.parametrize(
    "length",
    ["sentences=0", "sentences=-1", "words=0", "ratio=0", "ratio=-1", "ratio=1.5", "ratio=nan"],
)
def test_an_impossible_length_is_a_usage_error(run, length):
    assert length.partition("=")[0] in run(f"--{length}", stdin=DOC, status=2).stderr


def test_two_lengths_are_a_usage_error(run):
    assert "only one" in run("--words=9", "--sentences=2", stdin=DOC, status=2).stderr


@pytest.mark.parametrize("text", ["", " \n", "... | ."])
def test_empty_input(run, model, text):
    result = run("--model", model, "--format=jsonl", stdin=text, status=1)
    assert "no text to summarize" in result.stderr
    assert result.stdout == ""


def test_no_sentence_ends(run, model):
    result = run("--model", model, stdin="the pump failed and " * 200)
    assert result.stdout.startswith("the pump failed and")
    assert "no sentence ends were found" in result.stderr


@pytest.mark.parametrize(
    "sentences",
    [
        ["Dr. Vale checked parts (e.g. seals) at 3.5 bar.", "See Fig. 2 for details."],
        ["The pump\nfailed today."],
        ["Prof. Ames and Rep. Cole met Capt. Ruiz.", "It rained."],
    ],
)
def test_sentence_ends(summarizer, sentences):
    summary = summarizer(" ".join(sentences), sentences=9)
    assert chosen(summary) == sentences
    assert str(summary).split("\n") == [sentence.replace("\n", " ") for sentence in sentences]
    assert not summary.warnings


def test_a_heading_and_list_items_are_sentences(summarizer):
    text = "# Pump report\n\n- Seal cracked\n- Hall flooded\n* Plant reopened\n"
    expected = ["Pump report", "Seal cracked", "Hall flooded", "Plant reopened"]
    assert chosen(summarizer(text, sentences=9)) == expected


@pytest.mark.parametrize(
    "byline",
    [
        BYLINE,
        BYLINE + "UPDATED: . 10:00 EST, 2 May 2013 . ",
        "By Sam Example and Kim Sample\n\n",
        "By\n\nSam Example\n\nPUBLISHED:\n\n09:00 EST, 1 May 2013\n\n|\n\n",
    ],
)
def test_a_byline_is_never_chosen(summarizer, byline):
    assert chosen(summarizer(byline + DOC, sentences=9)) == SENTENCES
    assert set(chosen(summarizer(byline + DOC))) <= set(SENTENCES)


def test_nor_is_a_byline_in_tokenized_text(summarizer):
    byline = "by . sam example . and . kim sample . published : . 09:00 est , 1 may 2013 . | . "
    sentences = [sentence.lower().replace(".", " .") for sentence in SENTENCES]
    assert chosen(summarizer(byline + " ".join(sentences), sentences=9)) == sentences


def test_prose_that_starts_like_a_byline_is_chosen(summarizer):
    sentences = ["By Monday the pump had failed.", "By\nFriday.", "Updated: 3 seals came."]
    assert chosen(summarizer(" ".join(sentences), sentences=9)) == sentences


def test_markdown_that_is_not_prose_is_never_chosen(summarizer):
    text = (
        "---\ntitle: Pump report\n---\n![The pump](pump.png)\n\n"
        "{}\n```python\nstart(pump)\n\n# Wait for it.\nstop(pump)\n```\n{}\n\n* * *\n\n"
        "| Part | State |\n|---|---|\n| Seal | Cracked |\n\n{}\n<!-- Check this. -->\n"
        "~~~\nvalve open\n~~~\n{}\n\n~~~\n\n{}\n\n~~~\n\n[manual]: docs/pump.md\n"
    ).format(*SENTENCES)
    summary = summarizer(text, sentences=99)
    assert [text[sentence.start : sentence.end] for sentence in summary.sentences] == SENTENCES


@pytest.mark.parametrize("text", [BYLINE, "```\nstart the pump\n```", "| Seal | Cracked |", "Да."])
def test_something_is_returned_when_nothing_is_prose(summarizer, text):
    assert summarizer(text)


def test_order_spelling_and_offsets(run, model):
    last = "R&D paid €4,200 (net) for “Model-X”."
    text = f"\n  {DOC} {last}"
    record = json.loads(run("--model", model, "--sentences=6", "--format=jsonl", stdin=text).stdout)
    assert list(record) == ["id", "summary", "sentences"]
    assert record["summary"].split("\n") == [*SENTENCES, last]
    for sentence, expected in zip(record["sentences"], [*SENTENCES, last], strict=True):
        assert list(sentence) == ["text", "start", "end", "score"]
        assert text[sentence["start"] : sentence["end"]] == sentence["text"] == expected


def test_25_rows_with_a_blank_one_at_any_batch_size(run, model, monkeypatch):
    texts = [" ".join(random_sentences(4 + row % 7, seed=row)) for row in range(25)]
    texts[3] = texts[3].lower().replace(".", " .")  # tokenized, among raw neighbours
    texts[11] = " "
    Path("rows.jsonl").write_text("".join(json.dumps({"text": text}) + "\n" for text in texts))
    found = []
    for size in (1, 4, 32):
        monkeypatch.setattr(summarizing, "BATCH_DOCUMENTS", size)
        result = run("rows.jsonl", "--model", model, "--format=jsonl")
        records = [json.loads(line) for line in result.stdout.splitlines()]
        assert [record["id"] for record in records] == [str(row) for row in range(1, 26)]
        assert "line 12: there is no text" in result.stderr
        found.append([record["summary"] for record in records])
    assert found[0] == found[1] == found[2]
    assert [row for row, summary in enumerate(found[0]) if not summary] == [11]
    for text, summary in zip(texts, found[0], strict=True):
        assert all(line in text for line in summary.splitlines())


def test_the_last_of_400_sentences_is_scored(summarizer):
    sentences = [*random_sentences(399, seed=0), "The dam burst and the town was evacuated."]
    summary = summarizer(" ".join(sentences), sentences=400)
    assert chosen(summary) == sentences
    assert summary.sentences[-1].score > 0


def test_no_sentence_twice(summarizer):
    text = f"{SENTENCES[0]} The PUMP failed on Monday! {SENTENCES[0]} {DOC}"
    assert chosen(summarizer(text, sentences=9)) == SENTENCES
    assert str(summarizer(text)).lower().count("pump") <= 1


def test_words_are_a_budget(summarizer):
    for seed in range(8):
        text, budget = " ".join(random_sentences(12, seed)), 13 + 5 * seed
        assert budget / 3 <= len(summarizer(text, words=budget).split()) <= budget


def test_a_budget_that_nothing_fits_gives_one_sentence_and_a_warning(summarizer):
    summary = summarizer(DOC, words=2)
    assert summary in SENTENCES
    assert "no sentence fits" in summary.warnings[0]


def test_an_english_model_warns_of_another_script(run, model):
    assert "tokenize.language" in run("--model", model, stdin="Насос сломался. Вода ушла.").stderr
    assert "without spaces" in run("--model", model, stdin="泵坏了。水来了。").stderr
