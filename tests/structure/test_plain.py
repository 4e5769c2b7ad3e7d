"""The structure of plain text, in both directions: what is not prose, and what only seems so."""

import random
import re
import textwrap
from itertools import pairwise

import pytest

from latsum.structure.plain import read_text

FIRST = "The pump failed on Monday, and the crews found that its seal had cracked."
LAST = "A new seal arrived on Tuesday, so the plant could open again on Friday."


def blocks_of(text):
    return [(block.kind, text[block.start : block.end]) for block in read_text(text).blocks]


def prose_of(text):
    return [words for kind, words in blocks_of(text) if kind.is_prose]


@pytest.mark.parametrize(
    ("written", "heading", "level"),
    [
        ("## The seal ##\n", "The seal", 2),
        ("The seal\n========\n", "The seal", 1),
        ("********\nthe seal\n********\n\n", "the seal", 1),
        ("Why did it fail?\n----------------\n", "Why did it fail?", 1),
        ("=== The seal ===\n", "The seal", 3),
        ("**The seal**\n\n", "The seal", 1),
        ("The seal\n\n", "The seal", 1),
        ("Seal failure report\n", "Seal failure report", 1),
        ("THE SEAL\n", "THE SEAL", 1),
        ("2. The seal\n\n", "2. The seal", 1),
        ("2. Source Code.\n\n", "2. Source Code.", 1),
        ("2.1.3  The seal\n", "2.1.3  The seal", 3),
        ("4.1 Why a seal?\n\n", "4.1 Why a seal?", 2),
        ("3.4. /bin : Commands\n\n", "3.4. /bin : Commands", 2),
        ("A.2 The seal\n\n", "A.2 The seal", 2),
        ("Chapter 3: The seal\n\n", "Chapter 3: The seal", 1),
        ("IV. Die Dichtung\n\n", "IV. Die Dichtung", 1),
        ("Причина аварии\n\n", "Причина аварии", 1),
        ("第二章 密封圈\n", "第二章 密封圈", 1),
    ],
)
@pytest.mark.parametrize("above", ["", f"{FIRST}\n\n", f"{FIRST}\n"])
def test_headings(above, written, heading, level):
    document = read_text(above + written + LAST)
    assert prose_of(document.text) == [FIRST] * bool(above) + [LAST]
    assert document.section_at(len(document.text) - 1) == " ".join(heading.split())
    assert document.blocks[-2].level == level


@pytest.mark.parametrize(
    ("kind", "written"),
    [
        ("caption", "Figure 2: The seal, seen from below. It has cracked."),
        ("caption", "Table IV Costs by year"),
        ("caption", "*Abb. 3.1 – Die Dichtung.*"),
        ("caption", "图1 水泵的结构"),
        ("caption", "Photo: Ann Vale"),
        ("contents", "1 Pumps . . . . . . 3\n1.1 Seals .......... 4"),
        ("contents", "- [Pumps](#pumps)\n  - [Seals](#seals)"),
        ("table", "Part     State\nSeal     Cracked\nValve    Open"),
        ("table", "Part\tCost\nSeal\t12"),
        ("table", "Part  Cost\nSeal  12\nPipe  7"),
        ("table", "+------+---------+\n| Seal | It broke. |\n+------+---------+"),
        ("table", "Part   Cost   Note\nSeal   12     It broke.\nPipe   7      It held."),
        ("table", "| Seal | Cracked |"),
        ("code", "    def stop(pump):\n        pump.speed = 0\n\n    # Wait for it.\n    wait()"),
        ("code", "if (wet) {\n  stop(pump);\n}"),
        ("code", "$ pumpctl stop"),
        ("code", ">>> stop(pump)"),
        (
            "reference",
            "\n".join(f"[{n}] Vale, A. (201{n}). Seals. Pump Letters, 3." for n in "123"),
        ),
        ("footnote", "[^1]: The seal was ten years old."),
        ("metadata", "From: Ann Vale\nTo: Sam Ames\nSubject: The pump"),
        ("metadata", "Monday, May 4, 2026"),
        ("furniture", "Page 3 of 12"),
        ("furniture", "- 3 -"),
    ],
)
@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
def test_what_is_not_prose(kind, written, line_end):
    blocks = blocks_of(f"{FIRST}\n\n{written}\n\n{LAST}\n".replace("\n", line_end))
    assert [blocks[0], blocks[-1]] == [("paragraph", FIRST), ("paragraph", LAST)]
    assert {found for found, _ in blocks[1:-1]} == {kind}


@pytest.mark.parametrize(
    "written",
    [
        "Table 1 shows the costs.",
        "图1显示了水泵的结构。",
        "The costs are given in\nTable 1. They rose.",
        "The report went to the\nWater Board on Monday.",
        "On Monday the council thanked Mayor\nVale for it.",
        "Gestern stand die alte\nPumpe wieder still.",
        "We read it in a letter printed by\nThe Times on Monday.",
        "The cause is the\n# of starts a day.",
        "It was a long night.\n--------------------------------------",
        "Do this:\n\n1. Close the valve\n\n2. Drain the tank",
        "1. Close the valve\n2. Drain the tank",
        "2.1 The tenant shall keep the pump in repair.",
        "1.\tThe tenant shall pay\n2.\tThe owner shall mend",
        "[1] The appellant owned a pump in 1998.\n\n[2] It failed.\n\n[3] He sued.",
        "Seal cracked\n\nHall flooded\n\nCrews came\n\nPlant reopened",
        "It failed.  We came.  It\nrained.  We left.  It\ndried.  We came back.",
        "We  came in  at six  and\nsaw  that it  was so wet\nand  that it  had to  be\nshut.",
        "00:01\tVale\tThe seal has gone.\n00:05\tAmes\tThen we order one.",
        "He said:\n\n    The seal was old, and we all knew that it\n    would not last the winter",
        "“Now, wait a minute—”",
        "The sum is\n42\nin all.",
        "Decision: order two seals\nRisk: the hall floods again",
        "## References\n\nA reference borrows a value, and so it must not outlive that value.",
        "## Sources\n\nIn 1820, Vale, a poet, moved to Leeds, where he wrote.",
        "## Contents\n\nThe box holds a seal and two bolts.",
    ],
)
def test_prose_that_looks_like_something_else(written):
    text = f"{FIRST}\n\n{written}\n\n{LAST}"
    said = re.sub(r"(?m)^(## .*|-+)$", "", text)
    assert " ".join(prose_of(text)).split() == said.split()


def test_a_writer_who_uses_no_end_marks_writes_no_headings():
    lines = ["Pump is down", "We found a cracked seal and the lower hall is under water now", "Ok"]
    assert prose_of("\n\n".join(lines)) == lines


@pytest.mark.parametrize("title", ["Contents\n\n", "Inhalt\n\n", ""])
@pytest.mark.parametrize("between", ["\n", "\n\n"])
@pytest.mark.parametrize("page", ["", " 7"])
def test_contents_with_no_leaders(title, between, page):
    headings = ["1. Pumps", "1.1 Old seals", "2. Halls", "3. Costs"]
    contents = between.join(heading + page for heading in headings)
    body = "".join(f"\n\n{heading}\n\n{FIRST}" for heading in headings)
    blocks = blocks_of(title + contents + body)
    assert [words for kind, words in blocks if kind == "heading"] == title.split() + headings
    assert [words for kind, words in blocks if kind.is_prose] == [FIRST] * 4


@pytest.mark.parametrize(
    "title", ["References", "7. Literaturverzeichnis", "# 参考文献", "Sources:"]
)
def test_a_bibliography_ends_where_prose_begins_again(title):
    entries = "Ann Vale. 2011. Seals that last. In Pump Letters.\n\nAmes. Halls. Leeds, 1999."
    text = f"{FIRST}\n\n{title}\n\n{entries}\n\nAppendix\n\n{LAST}"
    assert prose_of(text) == [FIRST, LAST]
    assert read_text(text).section_at(len(text) - 1) == "Appendix"


@pytest.mark.parametrize(
    "label", ["{}: ", "[00:12] {}: ", "Dr. {} (Chair): ", "**{}:** ", "说话人{}："]
)
def test_each_speaker_s_turn_is_a_block(label):
    said = ["is it fixed", "Not yet\nbut soon", "Good", "yes"]
    turns = [label.format(name) + words for name, words in zip("ABAB", said, strict=True)]
    assert blocks_of("\n".join(turns)) == [("turn", turn) for turn in turns]


@pytest.mark.parametrize("feed", ["\f", ""])
def test_page_furniture(feed):
    words = [f"word{number}" for number in range(300)]
    lines = textwrap.wrap(f"The {' '.join(words)}.", 60)
    pages = [
        "\n".join(
            ["Pump Report    May 2026", "", *lines[at : at + 8], "", f"Vale    [Page {at}]\n"]
        )
        for at in range(0, len(lines), 8)
    ]
    document = read_text(feed.join(pages))
    prose = [block for block in document.blocks if block.kind.is_prose]
    assert " ".join(prose_of(document.text)).split() == " ".join(lines).split()
    assert [block.runs_on for block in prose] == [True] * (len(pages) - 1) + [False]
    assert document.page_at(prose[-1].start) == (len(pages) if feed else None)


def test_wrapping_at_any_width_loses_no_prose():
    paragraph = (
        "On 4 May the Water Board met Mayor Vale - and her aide - in New York. See Table 2. "
        "Pressure rose to 4.5 Bar, then to 45. The Board said: Stop the pump. Version 2.1 Beta "
        "of the plan (see Figure 3) came from The Hague. References to it date from 1999."
    )
    for width in range(40, 130):
        text = f"{textwrap.fill(paragraph, width)}\n\n{LAST}"
        assert all(kind.is_prose for kind, _ in blocks_of(text)), text


def test_in_any_text_the_blocks_are_in_order_and_hold_every_letter():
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
    parts += [
        "\n",
        "\n",
        "\n",
        "\n\n",
        "\r\n",
        "\r",
        " ",
        "    ",
        "\t",
        "\0",
        "\f",
        "word",
        "The it",
    ]
    parts += [
        "# ",
        "1. ",
        "2.1 A",
        "**",
        "Contents",
        "References",
        "7",
        ".",
        "==",
        "\x85",
        "•",
        "{",
    ]
    for _ in range(2000):
        text = "".join(lottery.choices(parts, k=lottery.randrange(25)))
        edges = [edge for block in read_text(text).blocks for edge in (block.start, block.end)]
        assert edges == sorted(edges), repr(text)
        gaps = list(pairwise([0, *edges, len(text)]))[::2]
        assert not any(c.isalnum() for start, end in gaps for c in text[start:end]), repr(text)
