"""Inputs that break other summarizers, through every kind of model."""

import json
import textwrap
from pathlib import Path

import pytest

from latsum import Summarizer, summarizing
from tests.texts import BYLINE, DOC, GERMAN, SENTENCES, random_sentences


@pytest.fixture(scope="module")
def summarizer(model_name):
    return Summarizer.load(model_name)


def chosen(summary):
    return [sentence.text for sentence in summary.sentences]


def test_two_sentences_when_three_are_asked_for(summarizer):
    assert chosen(summarizer(" ".join(SENTENCES[:2]), sentences=3)) == SENTENCES[:2]


@pytest.mark.parametrize(
    ("length", "count"),
    [("sentences=1", 1), ("sentences=4", 4), ("sentences=5", 5), ("ratio=0.1", 1), ("ratio=1", 5)],
)
def test_an_exact_length(summarize, model_name, length, count):
    lines = summarize("--model", model_name, f"--{length}", stdin=DOC).stdout.splitlines()
    assert len(lines) == count
    assert lines == [sentence for sentence in SENTENCES if sentence in lines]


@pytest.mark.parametrize(
    "length",
    ["sentences=0", "sentences=-1", "words=0", "ratio=0", "ratio=-1", "ratio=1.5", "ratio=nan"],
)
def test_an_impossible_length_is_a_usage_error(summarize, length):
    assert length.partition("=")[0] in summarize(f"--{length}", stdin=DOC, status=2).stderr


def test_two_lengths_are_a_usage_error(summarize):
    assert "only one" in summarize("--words=9", "--sentences=2", stdin=DOC, status=2).stderr


@pytest.mark.parametrize("text", ["", " \n", "... | ."])
def test_empty_input(summarize, model_name, text):
    result = summarize("--model", model_name, "--format=jsonl", stdin=text, status=1)
    assert "no text to summarize" in result.stderr
    assert result.stdout == ""


def test_no_sentence_ends(summarize, model_name):
    result = summarize("--model", model_name, stdin="the pump failed and " * 200)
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


def test_list_items_are_sentences_and_their_heading_is_their_section(summarizer):
    text = "# Pump report\n\n- Seal cracked\n- Hall flooded\n* Plant reopened\n"
    summary = summarizer(text, sentences=9)
    assert chosen(summary) == ["Seal cracked", "Hall flooded", "Plant reopened"]
    assert {sentence.section for sentence in summary.sentences} == {"Pump report"}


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


def test_only_prose_is_chosen_from_a_plain_report(summarizer):
    text = (
        "Contents\n\n1. Pumps ........ 2\n2. Seals ........ 3\n\n1. Pumps\n\n{} {}\n\n"
        "Table 1: The pump failed on Monday.\n\nPart    State\nSeal    Cracked\n\n{}\n\n"
        "2. Seals\n{}\n\n    stop(pump)\n\n{}\n\nReferences\n\nVale, A. (2011). Seals. Leeds."
    ).format(*SENTENCES)
    summary = summarizer(text, sentences=99)
    assert chosen(summary) == SENTENCES
    assert [each.section for each in summary.sentences] == ["1. Pumps"] * 3 + ["2. Seals"] * 2


def test_a_heading_does_not_make_its_own_words_a_repeat(summarizer):
    assert chosen(summarizer("# It rained\n\nIt rained.")) == ["It rained."]


def test_a_long_text_s_fragments_are_chosen_only_when_its_sentences_are_too_few(summarizer):
    whole, pieces = random_sentences(40, seed=0), ["For example:", "or else this.", "Theorem 1."]
    text = "\n\n".join([*pieces, *whole])
    assert chosen(summarizer(text, sentences=40)) == whole
    for length in ({"sentences": 43}, {"ratio": 1}, {"words": 10**6}):
        assert chosen(summarizer(text, **length)) == pieces + whole


@pytest.mark.parametrize("text", [BYLINE, "```\nstart the pump\n```", "| Seal | Cracked |", "Да."])
def test_something_is_returned_when_nothing_is_prose(summarizer, text):
    assert summarizer(text)


def test_order_spelling_and_offsets(summarize, model_name):
    last = "R&D paid €4,200 (net) for “Model-X”."
    text = f"\n  {DOC} {last}"
    record = json.loads(
        summarize("--model", model_name, "--sentences=6", "--format=jsonl", stdin=text).stdout
    )
    assert list(record) == ["id", "summary", "sentences"]
    assert record["summary"].split("\n") == [*SENTENCES, last]
    for sentence, expected in zip(record["sentences"], [*SENTENCES, last], strict=True):
        assert list(sentence) == ["text", "start", "end", "score"]
        assert text[sentence["start"] : sentence["end"]] == sentence["text"] == expected


def test_25_rows_with_a_blank_one_at_any_batch_size(summarize, model_name, monkeypatch):
    texts = [" ".join(random_sentences(4 + row % 7, seed=row)) for row in range(25)]
    texts[3] = texts[3].lower().replace(".", " .")  # tokenized, among raw neighbours
    texts[11] = " "
    Path("rows.jsonl").write_text("".join(json.dumps({"text": text}) + "\n" for text in texts))
    found = []
    for size in (1, 4, 32):
        monkeypatch.setattr(summarizing, "BATCH_DOCUMENTS", size)
        result = summarize("rows.jsonl", "--model", model_name, "--format=jsonl")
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


def test_lines_with_no_end_marks_are_sentences(summarizer):
    lines = [sentence.lower().rstrip(".") for sentence in random_sentences(40, seed=0)]
    for texts in (lines[:12], [*lines, "is it fixed?"]):
        summary = summarizer("\n".join(texts), sentences=99)
        assert (chosen(summary), summary.warnings) == (texts, ())


def test_a_very_long_sentence_that_is_hard_wrapped_stays_whole():
    sentence = textwrap.fill(f"Whereas {'the pump failed and ' * 60}so on.")
    assert chosen(Summarizer.load("lead1")(f"{sentence} It rained.")) == [sentence]


def test_german_is_split_as_german_with_no_language_given(summarizer, summarize, model_name):
    assert chosen(summarizer(" ".join(GERMAN), sentences=9)) == GERMAN
    result = summarize("--model", model_name, "--sentences=9", stdin=" ".join(GERMAN))
    assert (result.stdout.splitlines(), result.stderr) == (GERMAN, "")


@pytest.mark.parametrize("name", ["shipped", "lexrank"])
@pytest.mark.parametrize(
    ("space", "sentences"),
    [
        (" ", ["Насос сломался 5 мая.", "Рабочие заменили насос.", "Вода ушла."]),
        ("", ["水泵周一坏了。", "他说：「水泵坏了！」", "工人换了密封圈。"]),
    ],
)
def test_another_script_is_read_even_among_english_rows(name, space, sentences):
    *_, summary = Summarizer.load(name).batch([DOC] * 9 + [space.join(sentences)], sentences=9)
    assert (chosen(summary), summary.warnings) == (sentences, ())
    assert len({sentence.score for sentence in summary.sentences}) > 1


def test_each_chinese_character_counts_towards_a_budget_of_words():
    assert Summarizer.load("lead3")("水泵周一坏了。工人换了密封圈。", words=12) == "水泵周一坏了。"


def test_what_a_model_cannot_read_is_warned_about(summarize, save_extractor):
    russian = "Насос сломался. Вода ушла."
    assert "trained on English" in summarize("--model", save_extractor(), stdin=russian).stderr
    assert "told to read it" in summarize("--language=en", stdin=russian).stderr
    assert "without spaces" in summarize(stdin="ปั๊มเสียเมื่อวันจันทร์ ช่างมาซ่อม").stderr


def test_each_text_is_read_in_its_own_language_whatever_its_neighbours():
    texts, summarizer = [" ".join(GERMAN), DOC, "水泵周一坏了。工人换了密封圈。"], Summarizer.load()
    alone = [summarizer(text, sentences=9).sentences for text in texts]
    for first in range(3):
        found = summarizer.batch([texts[first]] * 40 + texts, sentences=9)[-3:]
        assert [[each[:3] for each in summary.sentences] for summary in found] == [
            [each[:3] for each in sentences] for sentences in alone
        ]
        assert found[1].sentences[0].score == pytest.approx(alone[1][0].score, rel=1e-3)
