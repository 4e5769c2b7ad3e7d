import random
import textwrap

import pytest

from latsum.corpus.documents.files import read_document
from latsum.corpus.limits import MAX_PAGES
from latsum.errors import LatsumError
from tests.corpus.documents.made_up import (
    LOCK,
    PICTURE,
    SENTENCES,
    blocks_of,
    column,
    prose_of,
    put,
    save_pdf,
    wrapped,
)

TEXT = " ".join(SENTENCES)


@pytest.fixture
def pdf(tmp_path):
    return lambda *pages, **options: save_pdf(tmp_path / "report.PDF", pages, **options)


@pytest.mark.parametrize("seed", range(40))
def test_any_layout_gives_the_text_that_was_set_in_it(pdf, seed):
    """Columns, in any order of drawing, between headers and footers, with breaks anywhere."""
    chance = random.Random(seed)
    sentences = [each for _ in range(4) for each in chance.sample(SENTENCES, len(SENTENCES))]
    count, height = chance.choice([1, 2, 2, 3]), chance.randint(7, 16)
    lines = wrapped(sentences, 96 // count - 2)
    columns = [lines[start : start + height] for start in range(0, len(lines), height)]
    order = chance.choice(["columns", "rows", "backwards", "shuffled"])
    header = chance.choice(
        ["Annual report", "Annual report, page {}", "{}   Pumps", "Not for sale."]
    )
    footer = chance.choice(["{}", "- {} -", "Page {} of 99", "Water Board | {}"])
    pages = []
    for number, start in enumerate(range(0, len(columns), count), 1):
        own = enumerate(columns[start : start + count])
        drawn = [column(each, x=60 + n * 500 // count) for n, each in own]
        if order == "rows":
            drawn = [[each[row] for each in drawn if row < len(each)] for row in range(height)]
        page = [line for each in drawn[:: -1 if order == "backwards" else 1] for line in each]
        page += [put(header.format(number), 60, 60), put(footer.format(number), 280, 750)]
        pages.append(chance.sample(page, len(page)) if order == "shuffled" else page)
    blocks = blocks_of(pdf(*pages))
    assert " ".join(text for _, text in blocks) == " ".join(sentences)
    assert all(kind == "paragraph" and text.endswith(".") for kind, text in blocks)


def test_a_sentence_passes_a_footnote_a_page_and_a_figure(pdf):
    lines = wrapped([SENTENCES[0].replace("Monday,", "Monday,^1"), *SENTENCES[1:]])
    first = [
        *column(lines[:4], y=650),
        *column(["^1The log gives the time as 6.40."], y=720, size=8),
    ]
    second = [
        put("Pressure", 250, 100, size=7),
        put("Figure 1: Pressure in the main pipe.", 200, 200, size=9),
        *column(lines[4:], y=240),
    ]
    path = pdf(first, second)
    assert blocks_of(path) == [
        ("paragraph", TEXT),
        ("footnote", "¹The log gives the time as 6.40."),
        ("table", "Pressure"),
        ("caption", "Figure 1: Pressure in the main pipe."),
    ]
    document = read_document(path)
    pages = [document.page_at(document.text.index(each)) for each in (lines[3], lines[4], "¹The")]
    assert pages == [1, 2, 1]


def test_a_footnote_in_the_texts_own_type_is_known_by_its_mark(pdf):
    lines = wrapped([SENTENCES[0].replace("plant", "plant^2"), "It serves 5 km^2.", *SENTENCES[1:]])
    blocks = blocks_of(
        pdf([*column(lines[:4]), put("2 It dates from 1920.", 72, 155)], column(lines[4:]))
    )
    assert blocks == [
        ("paragraph", TEXT.replace("begun.", "begun. It serves 5 km².")),
        ("footnote", "2 It dates from 1920."),
    ]


def test_each_kind_of_block(pdf):
    page = [
        put("Pumps of the Ames Valley", 72, 80, size=20),
        put("Ann Vale and Tom Ruiz", 72, 105, size=12),
        put("1 The failure", 72, 140, size=14),
        *column(wrapped(SENTENCES[:3]), y=165),
        put("1.1 Causes", 72, 220, font="bold"),
        *column(wrapped(SENTENCES[3:6]), y=232),
        *column(["• The seal was old", "• The gate was stuck"], y=280),
        *column(["pump --stop", "pump --drain"], y=320, font="fixed"),
        *(
            put(cell, 72 + 150 * (n % 2), 360 + 12 * (n // 2))
            for n, cell in enumerate(["Part", "Cost", "Seal", "40"])
        ),
        put("References", 72, 410, size=14),
        put("Vale, A. (2011). Seals that last. Pump Review, 4, 1-9.", 72, 430),
    ]
    path = pdf(page)
    assert blocks_of(path) == [
        ("heading", "Pumps of the Ames Valley"),
        ("metadata", "Ann Vale and Tom Ruiz"),
        ("heading", "1 The failure"),
        ("paragraph", " ".join(SENTENCES[:3])),
        ("heading", "1.1 Causes"),
        ("paragraph", " ".join(SENTENCES[3:6])),
        ("list item", "The seal was old"),
        ("list item", "The gate was stuck"),
        ("code", "pump --stop\npump --drain"),
        ("table", "Part\tCost\nSeal\t40"),
        ("heading", "References"),
        ("reference", "Vale, A. (2011). Seals that last. Pump Review, 4, 1-9."),
    ]
    assert [block.level for block in read_document(path).blocks if block.level] == [1, 1, 2, 1]


@pytest.mark.parametrize(
    ("end", "start", "word"),
    [
        ("main-", "tenance", "maintenance"),
        ("inter-", "national", "international"),
        ("with-", "out", "without"),
        ("desili-", "cator", "desilicator"),
        ("long-", "term", "long-term"),
        ("cost-", "effective", "cost-effective"),
        ("state-of-the-", "art", "state-of-the-art"),
        ("Anglo-", "Dutch", "Anglo-Dutch"),
        ("COVID-", "19", "COVID-19"),
        ("x-", "ray", "x-ray"),
        ("pre-", "and post-war", "pre- and post-war"),
        ("1990–", "95", "1990–95"),
        ("https://example.", "org/pumps", "https://example.org/pumps"),
        ("ﬁrst", "ﬂood", "first flood"),
    ],
)
def test_a_lines_end(pdf, end, start, word):
    opening = "The report of the board and the council is about the"
    lines = [f"{opening} {end}", f"{start} work at the plant."]
    assert prose_of(pdf(column(lines))) == f"{opening} {word} work at the plant."
    assert (
        prose_of(pdf(column(lines[:1]), column(lines[1:])))
        == f"{opening} {word} work at the plant."
    )


def test_the_documents_own_spelling_decides_a_hyphen(pdf):
    lines = ["The co-operation of the farms was praised, and more co-", "operation is planned."]
    assert prose_of(pdf(column(lines))).count("co-operation") == 2
    lines = ["Die Pumpe fiel am Montag aus, und nun fehlt der Wasser-", "druck im ganzen Tal."]
    assert "Wasserdruck" in prose_of(pdf(column(lines)))


def test_chinese_gains_no_spaces_whichever_way_it_runs(pdf):
    text = (
        "水泵周一坏了，工人在主阀后面发现了破裂的密封圈。新的密封圈周二运到，工厂周五重新开工。" * 2
    )
    lines = textwrap.wrap(text, 19)
    pages = (column(part, font="chinese") for part in (lines[:3], lines[3:]))
    assert blocks_of(pdf(*pages)) == [("paragraph", text)]
    downward = [put(line, 500 - 15 * n, 100, font="upright") for n, line in enumerate(lines)]
    assert blocks_of(pdf(downward)) == [("paragraph", text)]


def test_stamps_and_line_numbers_are_no_text(pdf):
    lines = wrapped(SENTENCES, 70)
    page = [
        each
        for n, line in enumerate(column(lines))
        for each in (put(str(n + 11), 40, 100 + 12 * n), line)
    ]
    page.insert(6, put("DRAFT", 200, 200, size=60, matrix=".7 .7 -.7 .7"))
    page.insert(12, put("Received in May", 20, 300, matrix="0 1 -1 0"))
    assert blocks_of(pdf(page)) == [("paragraph", TEXT)]


def test_a_page_that_lies_on_its_side(pdf):
    page = [
        put(line, 100 + 12 * n, 700, matrix="0 1 -1 0") for n, line in enumerate(wrapped(SENTENCES))
    ]
    assert prose_of(pdf(page, page_settings="/Rotate 90")) == TEXT


def test_text_that_repeats_at_a_pages_top_is_no_header(pdf):
    pages = [
        [f"Pump {n} was tested in week {n} and was found to be sound.", "", *wrapped(SENTENCES)]
        for n in range(5)
    ]
    assert prose_of(pdf(*map(column, pages))) == " ".join(f"{page[0]} {TEXT}" for page in pages)


def test_what_cannot_be_read_says_why(pdf, tmp_path, caplog):
    page = column(wrapped(SENTENCES))
    for scan in ([PICTURE], [PICTURE, put("Scanned at the town library", 72, 770)], []):
        with pytest.raises(LatsumError, match=r"report.PDF holds no text: it is a scan.*ocrmypdf"):
            read_document(pdf(scan, scan))
    with pytest.raises(LatsumError, match="locked with a password"):
        read_document(pdf(page, trailer=LOCK))
    with pytest.raises(LatsumError, match="do not say which letters"):
        read_document(pdf(column(["!\"#$ %&'( )*+, -/!\" #$%& '()*"] * 5)))
    with pytest.raises(LatsumError, match=r"has 2,001 pages, and the limit is 2,000"):
        read_document(pdf(*[[]] * (MAX_PAGES + 1)))
    for content in (pdf(page).read_bytes()[:200], b"", b"<html>Not found</html>"):
        (tmp_path / "cut.pdf").write_bytes(content)
        with pytest.raises(LatsumError, match=r"cut.pdf is damaged"):
            read_document(tmp_path / "cut.pdf")

    assert prose_of(pdf(page, [PICTURE])) == TEXT
    assert "1 of 2 pages, from page 2, are pictures" in caplog.text


def test_a_lone_page_loses_its_header_and_footer(pdf):
    header, footer = put("Water Board", 72, 30, size=8), put("Pumps | Page 1 of 1", 72, 700)
    assert blocks_of(pdf([header, *column(wrapped(SENTENCES)), footer])) == [("paragraph", TEXT)]
