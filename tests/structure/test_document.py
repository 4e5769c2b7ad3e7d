from latsum.structure.document import DocumentBuilder, Kind
from latsum.structure.roles import with_roles


def test_a_paragraph_goes_on_past_a_footnote_and_each_part_keeps_its_page():
    builder = DocumentBuilder()
    builder.add(Kind.HEADING, " The\nflood ", level=2, page=1)
    paragraph = builder.add(Kind.PARAGRAPH, "Rain fell. The ri", page=1)
    builder.add(Kind.FOOTNOTE, "1 In May.", page=1)
    builder.add(Kind.CAPTION, " \n", page=1)
    paragraph.extend("ver rose.", page=2, separator="")
    paragraph.extend("Roads shut.", page=3)
    builder.add(Kind.CODE, "\nif wet:\n    stay()\n", page=3)
    document = builder.build()

    assert [(b.kind, document.text[b.start : b.end], b.level) for b in document.blocks] == [
        (Kind.HEADING, "The flood", 2),
        (Kind.PARAGRAPH, "Rain fell. The river rose. Roads shut.", 0),
        (Kind.FOOTNOTE, "1 In May.", 0),
        (Kind.CODE, "if wet:\n    stay()", 0),
    ]
    places = ["The flood", "The river", "rose", "Roads", "1 In May", "stay"]
    assert [document.page_at(document.text.index(place)) for place in places] == [1, 1, 2, 3, 1, 3]


def test_a_document_without_pages_has_none():
    builder = DocumentBuilder()
    builder.add(Kind.PARAGRAPH, "Rain fell.")
    assert builder.build().page_at(0) is None


def test_wording_gives_the_kinds_that_a_format_did_not():
    blocks = [
        (Kind.HEADING, "1 Pumps 3", Kind.CONTENTS),
        (Kind.PARAGRAPH, "1.1 Seals", Kind.CONTENTS),
        (Kind.HEADING, "2 Halls 5", Kind.CONTENTS),
        (Kind.HEADING, "1 Pumps", Kind.HEADING),
        (Kind.PARAGRAPH, "## 1.1 Seals", Kind.HEADING),
        (Kind.PARAGRAPH, "The seal cracked.", Kind.PARAGRAPH),
        (Kind.HEADING, "Figure 1: The seal", Kind.CAPTION),
        (Kind.HEADING, "2 Halls", Kind.HEADING),
        (Kind.PARAGRAPH, "The hall flooded.", Kind.PARAGRAPH),
    ]
    builder = DocumentBuilder()
    for kind, text, _ in blocks:
        builder.add(kind, text)
    document = with_roles(builder.build())
    assert [block.kind for block in document.blocks] == [kind for *_, kind in blocks]
    assert document.section_at(document.text.index("cracked")) == "1.1 Seals"
