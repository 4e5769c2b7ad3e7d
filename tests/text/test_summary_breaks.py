import pytest

from latsum.text.summary_breaks import marks_as_breaks, split_one_liners


@pytest.mark.parametrize(
    "text",
    [
        "It returns an Option<S>, or a Vec<T> of <N> items.",
        r"Save it in C:\new\notes.txt today.",
        r"The rate $\nu \neq \nabla f$ falls.",
        r"Lines end in `\n` or `\r\n`.",
        "One line.\nIt prints \\n twice.",
        "Pressure < 5 and n > 2.\r\nIt held.",
    ],
)
def test_what_only_looks_like_a_mark_stays(text):
    assert marks_as_breaks(text) == text


@pytest.mark.parametrize("mark", ["<q>", "<S>", "[X_SEP]", "<br>", "\\n", "\\r\\n", "\r", "\u2028"])
@pytest.mark.parametrize("lines", [["pump fails", "u.s. acts"], ["Go with plan B:", "Not A."]])
def test_a_mark_needs_no_full_stop_or_space(mark, lines):
    assert marks_as_breaks(mark.join(lines)) == "\n".join(lines)


def test_own_breaks_are_kept_and_a_rare_one_liner_among_them_is_one_sentence():
    broken, one_liner = "it rained . it froze .\nit thawed .", "yahoo ! mail is down ."
    assert split_one_liners([broken, one_liner], "en") == [broken, "yahoo ! \nmail is down ."]
    assert split_one_liners([broken] * 100 + [one_liner], "en")[-1] == one_liner
