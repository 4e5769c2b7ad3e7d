import pytest

from latsum.rouge.diagnostics import warn_about_text

CLEAN = "The pump failed.\nCrews came."
HINT = "Pass --split."


@pytest.fixture
def warnings(caplog):
    def collect(summaries, references):
        ids = [f"r{i}" for i in range(len(summaries))]
        warn_about_text(ids, summaries, references, split_hint=HINT)
        return caplog.messages

    return collect


@pytest.mark.parametrize(
    "text",
    [
        CLEAN,
        "The pump failed.\n",
        "the pump failed . ''",
        "Dr. Vale checked parts (e.g. seals) at 3.5 bar, as Prof. Ames of the U.S. Navy asked.",
        "Zoë paid €4 for a “café crème”.",
    ],
)
def test_ordinary_text_passes(text, warnings):
    assert warnings([text], [[text]]) == []


def test_references_without_tokens_are_named_and_counted(warnings):
    [message] = warnings([CLEAN] * 3, [["..."], [CLEAN], [CLEAN, ""]])
    assert message.startswith("In 2 of 3 rows (r0, r2), a reference has no ROUGE token")


def test_empty_summaries_are_counted(warnings):
    [message] = warnings(["", "..."] * 4, [[CLEAN]] * 8)
    assert message.startswith(
        "In 8 of 8 rows (r0, r1, r2, r3, r4 and 3 more), the summary is empty"
    )


@pytest.mark.parametrize(
    "text",
    [
        "The pump failed. Crews came.",
        "The pump failed on Monday. Crews came.\n",
        "the pump failed . crews came .",
        "the pump failed. crews came.",
        "He said “stop it.” Crews came.",
    ],
)
def test_sentences_on_one_line(text, warnings):
    warnings([text], [[CLEAN]])
    in_summary, in_reference = warnings([CLEAN], [[CLEAN, text]])
    assert in_summary == in_reference
    assert "ROUGE-L needs sentence breaks" in in_summary
    assert in_summary.endswith(HINT)


def test_a_stray_full_stop_among_broken_texts_passes(warnings):
    assert warnings([CLEAN] * 99 + ["Yahoo! Mail is down."], [[CLEAN]] * 100) == []


def test_other_languages_have_other_tokens_and_sentence_ends(caplog):
    texts = ["Насос сломался.", "Am 3. Mai kam ca. 1 Gast.", "पंप खराब हुआ। बारिश हुई।", "..."]
    warn_about_text("abcd", texts, [["Да."]] * 4, split_hint=HINT, language="de")
    empty, unbroken = caplog.messages
    assert empty.startswith("In 1 of 4 rows (d), the summary is empty")
    assert unbroken.startswith("In 1 of 4 rows (c), several sentences")
