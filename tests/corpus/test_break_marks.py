import pytest

from latsum.corpus.break_marks import marks_as_breaks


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
