"""An HTML file's article. Only the file is read: no link, frame or script is followed."""

import io
import re
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from lxml import etree, html
from w3lib.encoding import html_body_declared_encoding, read_bom

from latsum.corpus.documents.line_ends import UNSPACED, unwrapped
from latsum.corpus.documents.misused import holds_prose, is_too_long_for_heading, row_text
from latsum.corpus.documents.typography import plain_letters, raised
from latsum.corpus.documents.web_article import HEADINGS, article_parts, names_of
from latsum.corpus.formats.decoding import decoded
from latsum.corpus.limits import MAX_CHARACTERS, MAX_MARKUP_BYTES, too_long
from latsum.errors import LatsumError
from latsum.structure.cues import ends_sentence
from latsum.structure.document import DocumentBuilder, Kind, StructuredDocument
from latsum.structure.plain import read_text

_KINDS = {
    **dict.fromkeys((*HEADINGS, "dt", "summary"), Kind.HEADING),
    **dict.fromkeys(("figcaption", "caption"), Kind.CAPTION),
    **dict.fromkeys(("pre", "xmp", "listing"), Kind.CODE),
    "li": Kind.LIST_ITEM,
    "address": Kind.METADATA,
}
_KINDS_BY_NAME = {
    Kind.FOOTNOTE: re.compile(r"\b(?:foot|end)notes?\b"),
    Kind.REFERENCE: re.compile(
        r"\b(?:references|reflist|ref list|bibliography|biblist|csl entry)\b"
    ),
    Kind.CONTENTS: re.compile(r"\b(?:toc|toctree|table of contents)\b"),
    Kind.CAPTION: re.compile(r"\b(?:caption(?! ?ed)|thumbcaption|credits?)\b"),
    Kind.METADATA: re.compile(r"\b(?:byline|dateline|authors?|affiliations?|timestamp|meta)\b"),
    Kind.CODE: re.compile(r"\b(?:math display|equation|programlisting)\b"),
}
_BLOCKS = {
    *_KINDS,
    *("p", "div", "section", "article", "main", "header", "footer", "aside", "blockquote", "hr"),
    *("ul", "ol", "dl", "dd", "table", "tr", "td", "th", "figure", "details", "center", "form"),
    *("body", "fieldset", "legend", "hgroup"),
}
_NOTE_MARK = re.compile(r"\W*(?:(?:note |nb )?\d{1,3}|[a-z]|[*†‡↑↩^¶§#]+)\W*")
_SPACE = re.compile(r"[ \t\r\n\f]+")
_WRAPPED_UNSPACED = re.compile(rf"(?<={UNSPACED.pattern})[ \t]*\n\s*(?={UNSPACED.pattern})")
# Browsers read on past these, where libxml2 would stop.
_PAGE_ENDS = re.compile(r"</(?:body|html)\s*>", re.IGNORECASE)
_TERM_LEVEL = 7  # a defined term lies below every heading


@dataclass
class _Block:
    kind: Kind
    level: int
    pieces: list[str] = field(default_factory=list)
    linked: int = 0  # characters within links


def read_web_page(path: Path, encoding: str) -> StructuredDocument:
    parts = article_parts(_tree(path, encoding))
    whole = sum(part.xpath("string-length(normalize-space())") for part in parts)
    if whole > MAX_CHARACTERS:
        raise too_long(str(path))
    blocks = [block for part in parts for block in _blocks(part, whole)]
    texts = [plain_letters("".join(block.pieces)) for block in blocks]
    typed = [text for block, text in zip(blocks, texts, strict=True) if block.kind is Kind.CODE]
    if sum(map(len, typed)) > 0.9 * sum(len(text.strip()) for text in texts):
        return read_text("\n\n".join(typed))  # a plain text, such as an RFC, shown as it is

    builder, last = DocumentBuilder(), None
    for block, text in zip(blocks, texts, strict=True):
        kind, length = block.kind, len("".join(text.split()))
        is_sentence = length > 60 and ends_sentence(text.strip())
        is_link = block.linked > (0.95 if is_sentence else 0.7) * length
        is_label = block.level == _TERM_LEVEL and text.rstrip().endswith(":")
        if kind is Kind.HEADING and (is_label or is_too_long_for_heading(text)):
            kind = Kind.PARAGRAPH
        if not length or (kind.is_prose and is_link):
            continue
        if last and last.kind is kind and kind in (Kind.TABLE, Kind.CONTENTS):
            last.extend(text, separator="\n")
            continue
        for part in unwrapped(text) if kind.is_prose else [text]:
            last = builder.add(kind, part, level=block.level)
    return builder.build()


def _tree(path: Path, encoding: str) -> Any:
    with path.open("rb") as stream:
        content = stream.read(MAX_MARKUP_BYTES + 1)
    if len(content) > MAX_MARKUP_BYTES:
        raise LatsumError(
            f"{path} is larger than the limit of {MAX_MARKUP_BYTES / 1e6:,.0f} MB. Split it, or "
            "save the page without its pictures."
        )
    text = _PAGE_ENDS.sub("", _decoded(content, path, encoding)).removeprefix("\ufeff")
    parser = html.HTMLParser(
        encoding="utf-8", remove_comments=True, remove_pis=True, no_network=True, huge_tree=True
    )
    tree = etree.fromstring(plain_letters(text.replace("\f", " ")).encode(), parser)
    if fatal := parser.error_log.filter_from_fatals():
        raise LatsumError(
            f"{path} is damaged at line {fatal[0].line}. Open it in a browser, and save it again."
        )
    return html.Element("html") if tree is None else tree


def _decoded(content: bytes, path: Path, encoding: str) -> str:
    """A byte-order mark decides, then what the page declares, and else the user's `encoding`."""
    declared = html_body_declared_encoding(content)
    if declared and declared.startswith("utf-16"):  # it was read as ASCII, so it cannot be
        declared = None
    if own := read_bom(content)[0] or declared:
        try:
            return content.decode(own).replace("\r\n", "\n")
        except (UnicodeError, LookupError):
            pass  # the page is wrong about itself
    with decoded(io.BytesIO(content), str(path), encoding) as text:
        return text.read()


def _blocks(root: Any, whole: float) -> list[_Block]:
    """`whole` is the article's length. Unclosed tags nest too deeply for recursion."""
    blocks, outer, links = [_Block(Kind.PARAGRAPH, 0)], [(Kind.PARAGRAPH, 0)], 0

    def write(text: str | None) -> None:
        if text:
            if blocks[-1].kind is not Kind.CODE:
                text = _SPACE.sub(" ", _WRAPPED_UNSPACED.sub("", text))
            blocks[-1].pieces.append(text)
            blocks[-1].linked += len("".join(text.split())) if links else 0

    walk = etree.iterwalk(root, events=("start", "end"))
    for event, element in walk:
        tag, is_start = element.tag, event == "start"
        if tag in _BLOCKS:
            if is_start:
                outer.append(_kind(element, *outer[-1], whole))
            else:
                outer.pop()
            blocks.append(_Block(*outer[-1]))
        elif tag == "a" and element.get("href") is not None:
            links += 1 if is_start else -1
        elif tag == "q":
            write("“" if is_start else "”")
        if not is_start:
            write(None if element is root else element.tail)
        elif tag == "br":
            blocks[-1].pieces.append("\n")
        elif tag == "tr" and (row := _data_row(element)):
            blocks.append(_Block(Kind.TABLE, 0, [row]))
            walk.skip_subtree()
        elif tag in ("sup", "a") and _is_note_mark(element):
            walk.skip_subtree()
        else:
            write(raised(element.text or "") if tag == "sup" else element.text)
    return blocks


def _kind(element: Any, outer: Kind, level: int, whole: float) -> tuple[Kind, int]:
    tag = element.tag
    if tag in HEADINGS:
        return (Kind.HEADING, int(tag[1])) if outer.is_prose else (outer, 0)
    if not outer.is_prose and outer is not Kind.HEADING:
        return outer, level
    if element.attrib:
        names = f"{names_of(element)} {element.get('role', '')}"
        for kind, pattern in _KINDS_BY_NAME.items():
            # A wrapper of the whole text may be named for what stands beside it.
            if (
                pattern.search(names)
                and element.xpath("string-length(normalize-space())") < 0.6 * whole
            ):
                return kind, 0
    if tag in _KINDS:
        return _KINDS[tag], _TERM_LEVEL
    # A heading that is never closed holds all that follows it.
    return (Kind.PARAGRAPH, 0) if outer is Kind.HEADING and tag == "p" else (outer, level)


def _data_row(row: Any) -> str | None:
    if next(row.iterdescendants("table", "pre", *HEADINGS), None) is not None:
        return None
    cells = [_cell_text(cell) for cell in row.iterchildren("td", "th")]
    return None if holds_prose(cells) else row_text(cells)


def _cell_text(cell: Any) -> str:
    return " ".join("".join(block.pieces) for block in _blocks(cell, 0))


def _is_note_mark(element: Any) -> bool:
    """A link to a footnote, or back from it. In a summary it would point at nothing."""
    link = element if element.tag == "a" else element.find(".//a")
    if link is None or "#" not in link.get("href", ""):
        return False
    text = element.text_content().strip()
    if len(text) > 12 or not _NOTE_MARK.fullmatch(text):
        return False
    if element.tag == "sup" or element.find(".//sup") is not None or not re.search(r"\w", text):
        return True
    return bool(re.search("note|backlink", f"{link.get('class')} {link.get('role')}"))
