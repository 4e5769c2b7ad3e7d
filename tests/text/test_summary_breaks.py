from latsum.text.summary_breaks import split_one_liners


def test_own_breaks_are_kept_and_a_rare_one_liner_among_them_is_one_sentence():
    broken, one_liner = "it rained . it froze .\nit thawed .", "yahoo ! mail is down ."
    assert split_one_liners([broken, one_liner], "en") == [broken, "yahoo ! \nmail is down ."]
    assert split_one_liners([broken] * 100 + [one_liner], "en")[-1] == one_liner
