"""A PDF file as a document, or a message that says why it is none."""

import logging
import re
import threading
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import pypdfium2
from pypdfium2.raw import FPDF_ERR_PASSWORD, FPDF_ERR_SECURITY, FPDF_PAGEOBJ_IMAGE

from latsum.corpus.documents.pdf.flow import flowed
from latsum.corpus.documents.pdf.footnotes import drop_marks, find_note_openings
from latsum.corpus.documents.pdf.furniture import Page, without_furniture
from latsum.corpus.documents.pdf.kinds import mark_title_matter, set_kinds, set_levels
from latsum.corpus.documents.pdf.lines import LineMaker, is_reading_aid
from latsum.corpus.documents.pdf.order import in_reading_order
from latsum.corpus.documents.pdf.paragraphs import Body, Paragraph, measure_body, page_paragraphs
from latsum.corpus.documents.pdf.runs import page_runs
from latsum.corpus.limits import MAX_CHARACTERS, MAX_PAGES, too_long
from latsum.errors import LatsumError
from latsum.structure.document import StructuredDocument

logger = logging.getLogger(__name__)

_PDFIUM = threading.Lock()  # it may not be entered twice at once, even for two files
_OCR = "Run it through text recognition first, such as `ocrmypdf {}in.pdf out.pdf`."
_LETTER = re.compile(r"[\w\u0900-\u109f]")
_STAMP = 100  # characters, as a scanner or a library adds to a scanned page


def read_pdf(path: Path) -> StructuredDocument:
    pages, scanned = _pages(path)
    lines = [line for page in pages for line in page.lines]
    if not lines or len(scanned) == len(pages):
        raise LatsumError(
            f"{path} holds no text: it is a scan, or its pages are blank. {_OCR.format('')}"
        )
    sample = "".join(line.text for line in lines[:: len(lines) // 200 + 1])
    if len(_LETTER.findall(sample)) < 0.3 * len(re.sub(r"[\s.]", "", sample)):
        raise LatsumError(
            f"{path} has fonts that do not say which letters they draw, so its text comes out as "
            f"signs. {_OCR.format('--force-ocr ')}"
        )
    if len(scanned) > 0.1 * len(pages) and scanned != [1]:  # a cover is often a picture
        logger.warning(
            "%s: %d of %d pages, from page %d, are pictures with no text, and were not read. %s",
            *(path, len(scanned), len(pages), scanned[0], _OCR.format("--skip-text ")),
        )

    return _document(pages, measure_body(lines))


def _document(pages: Sequence[Page], body: Body) -> StructuredDocument:
    kept = without_furniture(pages, body.size, body.pitch(body.size))
    ordered = [
        in_reading_order([line for line in lines if not is_reading_aid(line, body.size)])
        for lines in (kept if any(kept) else [page.lines for page in pages])
    ]
    find_note_openings(ordered, body)
    paragraphs: list[Paragraph] = []
    for lines in ordered:
        page = list(page_paragraphs(lines, body))
        set_kinds(page, body)
        if not paragraphs:
            mark_title_matter(page, body)
        paragraphs += page
    set_levels(paragraphs)
    drop_marks(paragraphs)
    return flowed(paragraphs, body)


def _pages(path: Path) -> tuple[Sequence[Page], list[int]]:
    """Every page, and the numbers of those that are scans."""
    pages, scanned, characters = list[Page](), [], 0
    maker = LineMaker()
    with path.open("rb") as stream, _PDFIUM:
        try:
            with pypdfium2.PdfDocument(stream) as pdf:
                if len(pdf) > MAX_PAGES:
                    raise LatsumError(
                        f"{path} has {len(pdf):,} pages, and the limit is {MAX_PAGES:,}. Split it."
                    )
                for number, page in enumerate(pdf, 1):
                    runs, top, bottom = page_runs(page)
                    length = sum(len(run.text) + run.is_spaced for run in runs)
                    if (characters := characters + length) > MAX_CHARACTERS:
                        raise too_long(str(path))
                    if length < _STAMP and _is_one_picture(page):
                        scanned.append(number)
                    pages.append(Page(maker.lines(runs, number), top, bottom))
                    page.close()
        except pypdfium2.PdfiumError as error:
            if error.err_code in (FPDF_ERR_PASSWORD, FPDF_ERR_SECURITY):
                raise LatsumError(
                    f"{path} is locked with a password. Open it, and save or print a copy without "
                    "one, or run `qpdf --decrypt --password=PASSWORD in.pdf out.pdf`."
                ) from error
            raise LatsumError(
                f"{path} is damaged, or is not a PDF. Download it or export it again."
            ) from error
    return pages, scanned


def _is_one_picture(page: Any) -> bool:
    width, height = page.get_size()
    boxes = (picture.get_bounds() for picture in page.get_objects([FPDF_PAGEOBJ_IMAGE]))
    area = sum((right - left) * (top - bottom) for left, bottom, right, top in boxes)
    return bool(area > 0.7 * width * height)
