"""From a file to a document, whatever its format. A reader is imported only when it is needed."""

from pathlib import Path, PurePath

from latsum.corpus.formats.decoding import open_text
from latsum.corpus.limits import MAX_CHARACTERS, check_document
from latsum.corpus.records import is_blank
from latsum.errors import LatsumError
from latsum.structure.document import StructuredDocument
from latsum.structure.plain import read_text
from latsum.structure.roles import with_roles

TEXT_SUFFIXES = (".txt", ".text", ".md", ".markdown")
_WEB_SUFFIXES = (".html", ".htm", ".xhtml")
_CONVERT = "Save it as .docx, or run `soffice --convert-to docx` on it."
_REFUSED = {
    ".doc": f"is in Word's old format. {_CONVERT}",
    ".odt": f"is an OpenDocument text. {_CONVERT}",
    ".rtf": f"is rich text. {_CONVERT}",
    ".docm": "is a Word file with macros. Save it as .docx.",
    ".pages": "is an Apple Pages file. Export it as .docx.",
    ".epub": "is an e-book. Convert it to .docx, or unpack it and give its HTML files.",
    **dict.fromkeys((".mht", ".mhtml", ".webarchive"), "is a web archive. Save the page as HTML."),
    **dict.fromkeys((".ppt", ".pptx", ".odp"), "is a presentation. Export it as PDF."),
}
# The refused ones count, so that a folder's `.doc` gets its message and is not passed over.
DOCUMENT_SUFFIXES = (".pdf", ".docx", *_WEB_SUFFIXES, ".doc", ".odt", ".rtf", ".docm")


def is_document(path: PurePath) -> bool:
    """Whether its name says that it is more than plain text or Markdown."""
    return path.suffix.lower() in (*DOCUMENT_SUFFIXES, *_REFUSED)


def read_document(path: Path, encoding: str = "utf-8") -> StructuredDocument:
    """`encoding` is that of a text file, or of a web page that does not give its own."""
    if not is_document(path):
        with open_text(path, encoding) as file:
            text = file.read(MAX_CHARACTERS + 1)  # enough to be refused
        check_document(text, str(path))
        return read_text(text)

    suffix = path.suffix.lower()
    if suffix in _REFUSED:
        raise LatsumError(f"{path} {_REFUSED[suffix]}")
    if suffix == ".pdf":
        from latsum.corpus.documents.pdf.reader import read_pdf

        document, cure = read_pdf(path), ""
    elif suffix == ".docx":
        from latsum.corpus.documents.word import read_word

        document = read_word(path)
        cure = " If its pages are pictures, run them through text recognition."
    else:
        from latsum.corpus.documents.web_page import read_web_page

        document = read_web_page(path, encoding)
        cure = " If a script fills the page, open it in a browser and save it as a complete page."
    if is_blank(document.text):
        raise LatsumError(f"{path} holds no text.{cure}")
    check_document(document.text, str(path))
    return with_roles(document)
