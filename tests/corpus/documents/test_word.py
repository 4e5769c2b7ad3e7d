import zipfile

import pytest

from latsum.corpus.documents import word
from latsum.corpus.documents.files import read_document
from latsum.errors import LatsumError
from tests.corpus.documents.made_up import (
    SENTENCES,
    blocks_of,
    paragraph,
    run,
    save_docx,
    wrapped,
)


@pytest.fixture
def docx(tmp_path):
    return lambda *body, **parts: save_docx(tmp_path / "report.DOCX", "".join(body), **parts)


def style(id, name, settings=""):
    return f'<w:style w:styleId="{id}"><w:name w:val="{name}"/>{settings}</w:style>'


def table(*rows):
    cells = ("".join(f"<w:tc>{paragraph(cell)}</w:tc>" for cell in row) for row in rows)
    return f"<w:tbl>{''.join(f'<w:tr>{row}</w:tr>' for row in cells)}</w:tbl>"


def test_styles_give_the_kinds_in_any_language(docx):
    styles = [
        style("berschrift2", "heading 2"),
        style("Ours", "Our chapter", '<w:basedOn w:val="berschrift2"/>'),
        style("Outlined", "Part", '<w:pPr><w:outlineLvl w:val="0"/></w:pPr>'),
        style("Verzeichnis1", "toc 1"),
        style("Punkt", "List Bullet"),
        style("Bild", "caption"),
        style("Quelle", "Source Code"),
        style("Loop", "Loop", '<w:basedOn w:val="Loop"/>'),
    ]
    path = docx(
        f"<w:sdt><w:sdtContent>{paragraph('Causes 2', 'Verzeichnis1')}</w:sdtContent></w:sdt>",
        paragraph("The pump failed.", "Outlined"),
        paragraph("Causes", "Ours"),
        paragraph(SENTENCES[0], "Loop"),
        paragraph(" ".join(SENTENCES[5:7]), "Ours"),
        paragraph("an old seal", "Punkt"),
        paragraph("a stuck gate", settings='<w:numPr><w:numId w:val="3"/></w:numPr>'),
        paragraph("The seal, as it was found.", "Bild"),
        paragraph("pump --stop", "Quelle"),
        table(["Part", "Cost"], ["Seal", "40"]),
        paragraph(run("What comes next", "<w:b/>")),
        table(["Findings", " ".join(SENTENCES[1:5])]),
        styles="".join(styles),
    )
    assert blocks_of(path) == [
        ("contents", "Causes 2"),
        ("heading", "The pump failed."),
        ("heading", "Causes"),
        ("paragraph", SENTENCES[0]),
        ("paragraph", " ".join(SENTENCES[5:7])),
        ("list item", "an old seal"),
        ("list item", "a stuck gate"),
        ("caption", "The seal, as it was found."),
        ("code", "pump --stop"),
        ("table", "Part\tCost\nSeal\t40"),
        ("heading", "What comes next"),
        ("paragraph", "Findings"),
        ("paragraph", " ".join(SENTENCES[1:5])),
    ]
    assert [block.level for block in read_document(path).blocks[1:3]] == [1, 2]


def test_it_reads_as_with_every_change_accepted(docx):
    path = docx(
        paragraph(
            run("The pump ")
            + "<w:del><w:r><w:delText>exploded</w:delText></w:r></w:del>"
            + f"<w:ins>{run('failed')}</w:ins><w:moveFrom>{run(' at last')}</w:moveFrom>"
            + run(" in secret", "<w:vanish/>")
            + '<w:r><w:commentReference w:id="1"/><w:instrText>DATE</w:instrText></w:r>',
            settings="<w:rPr><w:del/></w:rPr>",
        ),
        paragraph(f"<w:hyperlink>{run(' On Monday.')}</w:hyperlink>"),
        table(["Gone", "1"]).replace("<w:tr>", "<w:tr><w:trPr><w:del/></w:trPr>"),
        comments=f'<w:comment w:id="1">{paragraph("Is this true?")}</w:comment>',
    )
    assert blocks_of(path) == [("paragraph", "The pump failed On Monday.")]


def test_notes_and_boxes_follow_the_sentence_that_they_interrupt(docx):
    box = f"<w:txbxContent>{paragraph(SENTENCES[1])}</w:txbxContent>"
    path = docx(
        paragraph(
            run("The ﬁrst pump")
            + '<w:r><w:footnoteReference w:id="2"/></w:r>'
            + f"<w:r><mc:AlternateContent><mc:Choice>{box}</mc:Choice>"
            + f"<mc:Fallback>{box}</mc:Fallback></mc:AlternateContent></w:r>"
            + run(" moves 10")
            + run("3", '<w:vertAlign w:val="superscript"/>')
            + "<w:r><w:br/></w:r>"
            + run("litres.")
        ),
        paragraph(
            f"<w:r><w:ruby><w:rt>{run('みず')}</w:rt>{run('水')}</w:ruby></w:r>{run('だ。')}"
        ),
        footnotes=f'<w:footnote w:id="2">{paragraph("It dates from 1920.")}</w:footnote>',
    )
    assert blocks_of(path) == [
        ("paragraph", "The first pump moves 10³ litres."),
        ("footnote", "It dates from 1920."),
        ("paragraph", SENTENCES[1]),
        ("paragraph", "水だ。"),
    ]


def test_a_pasted_text_with_a_paragraph_for_each_line(docx):
    ((kind, text),) = blocks_of(docx(*map(paragraph, wrapped(SENTENCES, 70))))
    assert (kind, text.split()) == ("paragraph", " ".join(SENTENCES).split())


OLE = bytes.fromhex("d0cf11e0a1b11ae1")


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("old.DOC", OLE, "old format. Save it as .docx"),
        ("renamed.docx", OLE, "old .doc format, despite its name"),
        ("locked.docx", OLE + "EncryptedPackage".encode("utf-16-le"), "locked with a password"),
        ("cut.docx", b"PK\3\4", "is damaged"),
        ("empty.docx", b"", "is damaged"),
        ("letter.odt", b"", "convert-to docx"),
    ],
)
def test_what_cannot_be_read_says_why(tmp_path, name, content, message):
    (tmp_path / name).write_bytes(content)
    with pytest.raises(LatsumError, match=f"{name} .*{message}"):
        read_document(tmp_path / name)


def test_no_text_and_too_much(docx, monkeypatch):
    with pytest.raises(LatsumError, match="holds no text"):
        read_document(docx("<w:p/>"))
    monkeypatch.setattr(word, "MAX_MARKUP_BYTES", 1_000_000)
    monkeypatch.setattr(word, "MAX_UNPACKED_BYTES", 3_000_000)
    with pytest.raises(LatsumError, match="unpacks to 2 MB of text and markup, and the limit is 1"):
        read_document(docx(" " * 2_000_000))
    with zipfile.ZipFile(path := docx(paragraph(SENTENCES[0])), "a", zipfile.ZIP_DEFLATED) as file:
        file.writestr("word/media/photo.bmp", bytes(4_000_000))
    with pytest.raises(LatsumError, match="unpacks to 4 MB with its pictures"):
        read_document(path)
