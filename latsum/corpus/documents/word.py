"""A Word file as it reads with every tracked change accepted.

python-docx opens the file and finds its parts. Its own text of a paragraph leaves out tracked
insertions and whatever lies in a content control, so the runs are gathered here.
"""

import re
import zipfile
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property
from itertools import pairwise
from pathlib import Path
from typing import IO, Any

import docx
from docx.opc.constants import RELATIONSHIP_TYPE
from docx.oxml import parse_xml
from docx.oxml.ns import qn

from latsum.corpus.documents.line_ends import reads_on, unwrapped
from latsum.corpus.documents.misused import holds_prose, is_too_long_for_heading, row_text
from latsum.corpus.documents.typography import plain_letters, raised
from latsum.corpus.documents.word_styles import Styles, is_on, value_of
from latsum.corpus.limits import MAX_CHARACTERS, MAX_MARKUP_BYTES, MAX_UNPACKED_BYTES, too_long
from latsum.errors import LatsumError
from latsum.structure.cues import ends_sentence
from latsum.structure.document import DocumentBuilder, Kind, StructuredDocument
from latsum.structure.plain import read_text

_OLE = b"\xd0\xcf\x11\xe0"  # how both an old Word file and a locked new one begin
_PARAGRAPH, _TABLE, _ROW, _CELL, _RUN = map(qn, ["w:p", "w:tbl", "w:tr", "w:tc", "w:r"])
_TEXTS = {qn("w:t"), qn("m:t")}
_SIGNS = {qn("w:tab"): "\t", qn("w:ptab"): "\t", qn("w:br"): "\n", qn("w:cr"): "\n"}
_SIGNS[qn("w:noBreakHyphen")] = "-"
_NOTES = {
    qn("w:footnoteReference"): RELATIONSHIP_TYPE.FOOTNOTES,
    qn("w:endnoteReference"): RELATIONSHIP_TYPE.ENDNOTES,
}
# Deleted and moved text, readings above Japanese words, settings, and a drawing's second copy.
_UNREAD = {
    *map(qn, ["w:del", "w:moveFrom", "w:rt", "w:pPr", "w:rPr", "w:sdtPr"]),
    "{http://schemas.openxmlformats.org/markup-compatibility/2006}Fallback",
}
_TEXT_BOX = qn("w:txbxContent")
_TYPED_BULLET = re.compile(r"\s*(?:[•◦▪‣●■·\uf000-\uf8ff]\s*|[-–*]\s+)")


@dataclass
class _Paragraph:
    kind: Kind
    level: int
    pieces: list[str] = field(default_factory=list)
    is_bold: bool = True
    is_fixed_width: bool = True
    asides: list["_Paragraph"] = field(default_factory=list)  # notes and text boxes

    @cached_property
    def text(self) -> str:
        return "".join(self.pieces)


def read_word(path: Path) -> StructuredDocument:
    with path.open("rb") as stream:
        _refuse_old_or_locked(stream, path)
        try:
            _refuse_large(stream, path)
            document = docx.Document(stream)
            if (
                sum(len(each.text or "") for each in document.element.iter(*_TEXTS))
                > MAX_CHARACTERS
            ):
                raise too_long(str(path))
            paragraphs = list(_Reader(document).paragraphs(document.element.body))
        except LatsumError:
            raise
        except Exception as error:  # python-docx passes on whatever zip or XML parsing raises
            raise LatsumError(
                f"{path} is damaged, or is not a Word document. Open it in Word or LibreOffice, "
                "and save it again as a plain .docx."
            ) from error
    if _is_typed_text(paragraphs):
        return read_text(plain_letters("\n".join(paragraph.text for paragraph in paragraphs)))
    return _document(paragraphs)


def _refuse_old_or_locked(stream: IO[bytes], path: Path) -> None:
    if stream.read(len(_OLE)) != _OLE:
        return
    if "EncryptedPackage".encode("utf-16-le") in stream.read(MAX_UNPACKED_BYTES):
        raise LatsumError(
            f"{path} is locked with a password. Open it, and save a copy without one."
        )
    raise LatsumError(
        f"{path} is in Word's old .doc format, despite its name. Open it, and save it as .docx."
    )


def _refuse_large(stream: IO[bytes], path: Path) -> None:
    """`zipfile` unpacks no more than a part's stated size."""
    parts = zipfile.ZipFile(stream).infolist()
    markup = [part for part in parts if part.filename.lower().endswith((".xml", ".rels"))]
    for counted, limit, what in (
        (parts, MAX_UNPACKED_BYTES, "with its pictures"),
        (markup, MAX_MARKUP_BYTES, "of text and markup"),
    ):
        if (size := sum(part.file_size for part in counted)) > limit:
            raise LatsumError(
                f"{path} unpacks to {size / 1e6:,.0f} MB {what}, and the limit is "
                f"{limit / 1e6:,.0f} MB. Split it."
            )


class _Reader:
    def __init__(self, document: Any) -> None:
        self._styles = Styles(document.styles.element)
        self._notes = {
            (relation.reltype, note.get(qn("w:id"))): note
            for relation in document.part.rels.values()
            if relation.reltype in _NOTES.values()
            for note in parse_xml(relation.target_part.blob)
        }

    def paragraphs(self, container: Any) -> Iterator[_Paragraph]:
        carried = None
        for element in _within(container, _PARAGRAPH, _TABLE):
            if element.tag == _TABLE:
                yield from filter(None, [carried])
                yield from self._table(element)
                carried = None
                continue
            paragraph = _Paragraph(*self._styles.kind_of(element))
            if carried:
                paragraph.pieces, paragraph.asides = carried.pieces, carried.asides
            self._gather(element, paragraph)
            # With its mark deleted, a paragraph runs on into the next.
            mark = element.find(f"{qn('w:pPr')}/{qn('w:rPr')}")
            is_deleted = mark is not None and any(change.tag in _UNREAD for change in mark)
            if not (carried := paragraph if is_deleted else None):
                yield from [paragraph, *paragraph.asides]
        yield from filter(None, [carried])

    def _table(self, table: Any) -> Iterator[_Paragraph]:
        for row in _within(table, _ROW):
            if row.find(f"{qn('w:trPr')}/{qn('w:del')}") is not None:
                continue
            cells = [list(self.paragraphs(cell)) for cell in _within(row, _CELL)]
            texts = [" ".join(paragraph.text for paragraph in cell) for cell in cells]
            if holds_prose(texts):
                yield from (paragraph for cell in cells for paragraph in cell)
            else:
                yield _Paragraph(Kind.TABLE, 0, [row_text(texts)])

    def _gather(self, element: Any, paragraph: _Paragraph) -> None:
        for child in element:
            if child.tag in _TEXTS and child.text:
                settings = element.find(qn("w:rPr"))
                is_raised = value_of(settings, "w:vertAlign") == "superscript"
                paragraph.pieces.append(raised(child.text) if is_raised else child.text)
                if child.text.strip():
                    paragraph.is_bold &= self._styles.is_bold(settings)
                    paragraph.is_fixed_width &= self._styles.is_fixed_width(settings)
            elif child.tag in _SIGNS:
                is_turn = child.get(qn("w:type")) in ("page", "column")
                paragraph.pieces.append(" " if is_turn else _SIGNS[child.tag])
            elif child.tag in _NOTES:
                note = self._notes.pop((_NOTES[child.tag], child.get(qn("w:id"))), [])
                text = " ".join(part.text for part in self.paragraphs(note))
                paragraph.asides.append(_Paragraph(Kind.FOOTNOTE, 0, [text]))
            elif child.tag == _TEXT_BOX:
                paragraph.asides += self.paragraphs(child)
            elif child.tag not in _UNREAD and not _is_hidden(child):
                self._gather(child, paragraph)


def _within(container: Any, *tags: str) -> Iterator[Any]:
    """Its children with these tags, also inside content controls and tracked insertions."""
    for child in container:
        if child.tag in tags:
            yield child
        elif child.tag not in _UNREAD:
            yield from _within(child, *tags)


def _is_hidden(element: Any) -> bool:
    return bool(element.tag == _RUN and is_on(element.find(qn("w:rPr")), "w:vanish"))


def _is_typed_text(paragraphs: list[_Paragraph]) -> bool:
    """A plain text that was opened or pasted as it was, with a paragraph for each line."""
    lines = [paragraph.text.strip() for paragraph in paragraphs]
    kinds = {paragraph.kind for paragraph in paragraphs if paragraph.text.strip()}
    if kinds != {Kind.PARAGRAPH}:
        return kinds == {Kind.CODE}  # the style that LibreOffice gives a text file
    wrapped = sum(len(a) > 40 and reads_on(a, b) for a, b in pairwise(lines))
    return wrapped > max(2, 0.1 * sum(map(bool, lines)))


def _document(paragraphs: list[_Paragraph]) -> StructuredDocument:
    builder, block, above = DocumentBuilder(), None, ""
    if sum(len(each.text) * (1 if each.kind is Kind.CODE else -9) for each in paragraphs) > 0:
        for paragraph in (each for each in paragraphs if each.kind is Kind.CODE):
            paragraph.kind = Kind.PARAGRAPH  # nine tenths of a document are not code
    prose = [each for each in paragraphs if each.kind.is_prose and ends_sentence(each.text.strip())]
    is_all_bold = 2 * sum(each.is_bold for each in prose) > len(prose)
    is_all_fixed = 2 * sum(each.is_fixed_width for each in prose) > len(prose)
    for paragraph in paragraphs:
        kind, text = paragraph.kind, plain_letters(paragraph.text)
        if not text.strip():
            above = ""
            continue
        if kind is Kind.HEADING and is_too_long_for_heading(text):
            kind = Kind.PARAGRAPH
        elif kind is Kind.PARAGRAPH:  # many people format by hand, and use no styles
            if paragraph.is_fixed_width and not is_all_fixed:
                kind = Kind.CODE
            elif bullet := _TYPED_BULLET.match(text):
                kind, text = Kind.LIST_ITEM, text[bullet.end() :]
            elif paragraph.is_bold and not is_all_bold and _is_title(text.strip()):
                kind = Kind.HEADING
        if kind in (Kind.CODE, Kind.TABLE, Kind.CONTENTS) and block and block.kind is kind:
            block.extend(text, separator="\n")
        elif not kind.is_prose:
            block = builder.add(kind, text, level=paragraph.level)
        else:
            parts = unwrapped(text)
            if (
                block
                and parts
                and kind is Kind.PARAGRAPH
                and len(above) > 50
                and reads_on(above, parts[0])
            ):
                block.extend(parts.pop(0))
            for part in parts:
                block = builder.add(kind, part)
        above = text.strip() if kind is Kind.PARAGRAPH else ""
    return builder.build()


def _is_title(text: str) -> bool:
    return len(text) < 120 and (not ends_sentence(text) or text.endswith("?"))
