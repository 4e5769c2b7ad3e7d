"""Small PDF and Word files, written byte by byte from model-written text."""

import textwrap
import zipfile
from pathlib import Path

from latsum.corpus.documents.files import read_document

SENTENCES = [
    "The pump at the lower plant failed on Monday, shortly after the morning shift had begun.",
    "Crews from Eastbrook found a cracked seal behind the main valve.",
    "Water reached the turbine hall before anyone could close the northern gate.",
    "Inspector Vale asked why nobody had tested the spare parts since March.",
    "A new seal arrived on Tuesday, and fitting it took most of the night.",
    "The council will pay for the repair from a fund that it set aside for storms.",
    "Farmers along the River Ames lost two days of water in the driest week of the year.",
    "Nobody was hurt, although one van had to be towed out of the yard.",
    "The plant reopened on Friday with a second pump standing by.",
    "Engineers now want every seal in the district to be replaced within a year.",
    "That work would cost about as much as a small bridge.",
    "A vote on the plan is expected before the end of the summer.",
]
HEIGHT = 792
_FONTS = {
    "plain": "/Subtype/Type1/BaseFont/Helvetica/Encoding<</BaseEncoding/WinAnsiEncoding"
    "/Differences[1/fi 3/fl]>>",
    "bold": "/Subtype/Type1/BaseFont/Helvetica-Bold",
    "fixed": "/Subtype/Type1/BaseFont/Courier",
    "chinese": "/Subtype/Type0/BaseFont/STSong-Light/Encoding/UniGB-UCS2-H/DescendantFonts[<<"
    "/Type/Font/Subtype/CIDFontType0/BaseFont/STSong-Light"
    "/CIDSystemInfo<</Registry(Adobe)/Ordering(GB1)/Supplement 2>>>>]",
}
_FONTS["upright"] = _FONTS["chinese"].replace("UCS2-H", "UCS2-V")
PICTURE = "q 612 0 0 792 0 0 cm BI /W 1 /H 1 /BPC 8 /CS /G /F /AHx ID 80> EI Q"
LOCK = f"/Encrypt<</Filter/Standard/V 1/R 2/P -4/O<{'ab' * 32}>/U<{'cd' * 32}>>>/ID[<00><00>]"


def put(text, x, y, size=10, font="plain", matrix="1 0 0 1"):
    """`y` grows down the page. In a plain text, `^1` raises a digit."""
    pieces = []
    for number, piece in enumerate(text.split("^")):
        if number:
            pieces.append(f"/{font} {0.6 * size} Tf {0.4 * size} Ts ({piece[0]}) Tj 0 Ts")
        piece = piece[1:] if number else piece
        if font in ("chinese", "upright"):
            codes = piece.encode("utf-16-be")
        else:
            codes = piece.replace("ﬁ", "\1").replace("ﬂ", "\3").encode("cp1252")
        pieces.append(f"/{font} {size} Tf <{codes.hex()}> Tj")
    return f"BT {matrix} {x} {HEIGHT - y} Tm {' '.join(pieces)} ET"


def column(lines, x=72, y=100, size=10, font="plain"):
    return [put(line, x, y + 1.2 * size * n, size, font) for n, line in enumerate(lines) if line]


def wrapped(sentences, width=90):
    return textwrap.wrap(" ".join(sentences), width)


def save_pdf(path, pages, trailer="", page_settings=""):
    """Each page is a list of what to draw, in that order."""
    fonts = "".join(f"/{name}<</Type/Font{font}>>" for name, font in _FONTS.items())
    kids = " ".join(f"{3 + 2 * n} 0 R" for n in range(len(pages)))
    objects = [
        "<</Type/Catalog/Pages 2 0 R>>",
        f"<</Type/Pages/Kids[{kids}]/Count {len(pages)}/MediaBox[0 0 612 {HEIGHT}]"
        f"/Resources<</Font<<{fonts}>>>>>>",
    ]
    for stream in map("\n".join, pages):
        objects.append(
            f"<</Type/Page/Parent 2 0 R/Contents {len(objects) + 2} 0 R{page_settings}>>"
        )
        objects.append(f"<</Length {len(stream)}>>stream\n{stream}\nendstream")
    body = "".join(f"{n} 0 obj\n{each}\nendobj\n" for n, each in enumerate(objects, 1))
    Path(path).write_text(f"%PDF-1.4\n{body}trailer<</Root 1 0 R{trailer}>>\n%%EOF\n")
    return Path(path)


_OFFICE = "http://schemas.openxmlformats.org"
_SPACES = (
    f'xmlns:w="{_OFFICE}/wordprocessingml/2006/main" xmlns:mc="{_OFFICE}/markup-compatibility/2006"'
)
_TYPE = "application/vnd.openxmlformats-officedocument.wordprocessingml"


def run(text, settings=""):
    return f'<w:r><w:rPr>{settings}</w:rPr><w:t xml:space="preserve">{text}</w:t></w:r>'


def paragraph(content, style=None, settings=""):
    content = content if "<w:" in content else run(content)
    named = f'<w:pStyle w:val="{style}"/>' if style else ""
    return f"<w:p><w:pPr>{named}{settings}</w:pPr>{content}</w:p>"


def save_docx(path, body, **parts):
    """`parts` may hold the insides of `styles`, `footnotes` and `comments`."""

    def relations(targets):
        each = (
            f'<Relationship Id="{kind}" Target="{target}" '
            f'Type="{_OFFICE}/officeDocument/2006/relationships/{kind}"/>'
            for kind, target in targets.items()
        )
        space = f"{_OFFICE}/package/2006/relationships"
        return f'<Relationships xmlns="{space}">{"".join(each)}</Relationships>'

    types = "".join(
        f'<Override PartName="/word/{name.partition(".")[0]}.xml" '
        f'ContentType="{_TYPE}.{name}+xml"/>'
        for name in ["document.main", *parts]
    )
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as file:
        space = f"{_OFFICE}/package/2006/content-types"
        file.writestr("[Content_Types].xml", f'<Types xmlns="{space}">{types}</Types>')
        file.writestr("_rels/.rels", relations({"officeDocument": "word/document.xml"}))
        file.writestr("word/_rels/document.xml.rels", relations({n: f"{n}.xml" for n in parts}))
        for name, inside in {"document": f"<w:body>{body}</w:body>", **parts}.items():
            file.writestr(f"word/{name}.xml", f"<w:{name} {_SPACES}>{inside}</w:{name}>")
    return Path(path)


def blocks_of(path, **options):
    document = read_document(path, **options)
    return [(str(block.kind), document.text[block.start : block.end]) for block in document.blocks]


def prose_of(path):
    return " ".join(text for kind, text in blocks_of(path) if kind in ("paragraph", "list item"))
