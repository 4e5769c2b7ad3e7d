import random

import pytest

from latsum.models.extractive.eligibility import eligible_sentences
from latsum.text.markup import without_markup


@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
@pytest.mark.parametrize(
    "markup",
    [
        "```python\nstart(pump)\n\n# Wait for it.\n```",
        "````\n```\nnested\n```\n````",
        "~~~\nvalve open\n~~~",
        "- ```\n  listed code\n  ```",
        "<!-- Check this.\n\nAnd this. -->",
        "| Part | State |\n|---|---|\n| Seal. It cracked. | Replaced. |",
        "Part | State\n:-: | --\nSeal | Cracked",
        '[manual]: docs/pump.md "The manual"',
        "![The pump](pump.png) [![Build](badge.svg)](ci.html)\n",
    ],
)
def test_markup_becomes_blank_and_the_prose_keeps_its_place(markup, line_end):
    text = f"It failed.\n\n{markup}\nIt rained.".replace("\n", line_end)
    prose = without_markup(text)
    assert prose.split() == ["It", "failed.", "It", "rained."]
    assert prose.index("It rained.") == text.index("It rained.")


@pytest.mark.parametrize(
    "text",
    [
        "|x| must stay below 5 bar.",
        "![A pump](pump.png) shows the crack (in red)",
        "[Vale]: The pump failed on Monday.",
        "```start``` opens the valve.",
        "```\nThis fence is never closed.\n\nIt rained.",
        "<!-- This comment is never closed.\n\nIt rained.",
        "Pumps\n~~~~~\nIt failed.\n\nSeals\n~~~~~\nIt cracked.",
        "~~~\n\nIt failed.\n\n~~~\n\nIt rained.",
        "    An indented paragraph [1]: it is no code.",
    ],
)
def test_prose_that_looks_like_markup_stays_and_may_be_chosen(text):
    assert without_markup(text) == text
    assert eligible_sentences(["a", "b"], [text, "It dried."]) == [True, True]


def test_offsets_hold_in_any_text():
    lottery = random.Random(0)
    parts = [
        "```",
        "~~~",
        "<!--",
        "-->",
        "|",
        "-|-",
        "![a](b)",
        "[a]: b",
        "> ",
        "- ",
        "---",
        "a: b",
    ]
    parts += ["\n", "\n", "\n", "\r\n", "\r", " ", "\t", "\0", "\f", "word"]
    for _ in range(1000):
        text = "".join(lottery.choices(parts, k=lottery.randrange(25)))
        assert all(
            new in (old, " ", "\n") for old, new in zip(text, without_markup(text), strict=True)
        )
