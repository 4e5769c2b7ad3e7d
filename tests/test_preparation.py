from latsum.preparation import prepare, prepare_for_project, warn_about_losses
from latsum.rouge.fast import score_documents


def test_enough_references_settle_the_language_whatever_a_system_writes():
    references = [[f"Am {day}. Mai fiel die Pumpe aus, und es regnete."] for day in range(50)]
    summaries = [f"On day {day} the pump failed, and then it rained. " * 9 for day in range(50)]
    [rows] = prepare(list(map(str, range(50))), [summaries], references)
    assert rows.language == "de"


def test_a_foreign_row_in_an_english_project_keeps_its_letters_and_is_stored_as_text():
    stored, rows = prepare_for_project(
        ["a"], ["Насос сломался 5 мая."], [["кошка спала 5 часов ."]], "en"
    )
    assert stored == ["насос сломался 5 мая ."]
    assert score_documents(rows.summaries, rows.references)[0, 0, 2] == 0.25


def test_blank_summaries_are_counted_and_the_first_few_named(caplog):
    [rows] = prepare("abcdefgh", [["", "..."] * 4], [["The pump failed."]] * 8)
    warn_about_losses(rows, remedy="")
    [message] = caplog.messages
    assert message.startswith("In 8 of 8 rows (a, b, c, d, e and 3 more), the summary is blank")
