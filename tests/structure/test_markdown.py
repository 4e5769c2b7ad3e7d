import pytest

from latsum.structure.plain import read_text


def prose_of(text):
    return [
        text[block.start : block.end] for block in read_text(text).blocks if block.kind.is_prose
    ]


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
def test_markup_is_not_prose(markup, line_end):
    text = f"It failed.\n\n{markup}\nIt rained.".replace("\n", line_end)
    assert prose_of(text) == ["It failed.", "It rained."]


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
def test_prose_that_looks_like_markup_stays(text):
    lost = set(text.split()) - set(" ".join(prose_of(text)).split())
    assert lost <= {"Pumps", "Seals", "~~~~~", "~~~", "```"}
