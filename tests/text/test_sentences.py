import pytest

from latsum.text.tokenize import split_sentences

DOC = "The pump failed on Monday.¦ Crews found a cracked seal.¦ Water reached the lower hall."


def sentences(text):
    return [text[start:end] for start, end in split_sentences(text)]


@pytest.mark.parametrize(
    "marked",  # ¦ stands at each break
    [
        DOC,
        DOC.lower(),
        "Dr. Vale checked parts (e.g. seals) at 3.5 bar.¦ See Fig. 2 for details.",
        "Prof. Ames and Rep. Cole met Capt. Ruiz.¦ It rained.",
        "prof. ames and rep. cole met capt. ruiz.¦ it rained.",
        "Lt. Gen. Ames met Adm. Cole and Pfc. J. R. Ruiz.¦ They spoke.",
        "She is a sales rep.¦ He is not.",
        "The U.S. Secretary of State left the U.S.¦ The U.N. General Assembly met.",
        "It was Ames vs. Cole in Boston, Mass. and non-U.S. fans saw No. 1 win.",
        "It opened last month.¦ Crews came from New York.¦ Ames said no.¦ Cole tried hard.",
        "Yahoo! is a firm.¦ Is it?¦ Yes!¦ 20 people say so.",
        '"Is it hot?" she asked.¦ "He said \'yes.\' "¦ Then she left.',
        "“It failed.”¦ Crews came.\xa0¦R&D paid €4,200 (net) for “Model-X”.",
        "The pump\nfailed today.",
        "The pump\r\nfailed at St.\r\nMary's today.¦\r\n\r\nCrews came",
        "The count rose to\n45.¦ Then it fell.",
        "Findings¦\n \nThe pump failed¦\n\nCrews came",
        "Steps:¦\n1. Shut the valve¦\n2. Drain the\n   tank¦\n3) Wait",
        "Steps¦\n\n(a) shut the valve¦\n(b) drain the tank",
        "Go to Berlin.¦ 2. Take the train.",
        "By . Sam Example . PUBLISHED: . 09:00 EST, 1 May 2013 . | .¦ " + DOC,
        "By . Sam Example . and . Jo Sample . PUBLISHED: . 09:00 EST, 1 May 2013 . | . "
        "UPDATED: . 10:00 EST, 2 May 2013 .¦ " + DOC,
        "By\n\nSam Example\n\nPUBLISHED:\n\n09:00 EST, 1 May\n\n|\n\nUPDATED:\n\n10:00 EST¦\n\n"
        + DOC,
        "A caption with no stop .¦ The man, who . lives nearby, . left.¦ Crews came.",
        "dr. vale said `` stop ! ''¦ it rained .¦ a heading¦\nit 's over .",
    ],
)
def test_breaks(marked):
    assert sentences(marked.replace("¦", "")) == [part.strip() for part in marked.split("¦")]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (
            "Findings\n\n- cracked seal\n- wet\n  floor\n* late part\n•Cost",
            ["Findings", "cracked seal", "wet\n  floor", "late part", "Cost"],
        ),
        ("# Report\nIt failed\n## Cause\nA seal", ["Report", "It failed", "Cause", "A seal"]),
        ("Report\n======\nIt failed.\n\n* * *\n\nEnd", ["Report", "It failed.", "End"]),
        ("\ufeff# Report\n\n|\n\n  It failed.  \n", ["Report", "It failed."]),
        ("", []),
        (" \n...\n", []),
    ],
)
def test_layout_marks_lie_outside_sentences(text, expected):
    assert sentences(text) == expected
