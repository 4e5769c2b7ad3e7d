"""How fast PDF, DOCX and HTML files are read, and how many of their sentences come out whole.

python -m benchmarks.documents speed FILE.pdf
python -m benchmarks.documents manuals ROOT    (Debian's manuals, unpacked there by `dpkg -x`)
python -m benchmarks.documents converted TABLE...    (needs LibreOffice's `soffice`)
"""

import gzip
import re
import subprocess
import tempfile
import unicodedata
from bisect import bisect_left
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from html import escape
from itertools import islice
from pathlib import Path

import click
import pypdfium2
from lxml import html

from benchmarks.harness import Contender, timed
from latsum.corpus.documents.files import read_document
from latsum.corpus.documents.line_ends import UNSPACED
from latsum.corpus.formats.tables import read_rows

# Each manual's files under usr/share, with the one whose sentences are looked for first.
MANUALS = {
    "policy": [
        "doc/debian-policy/policy.txt.gz",
        "doc/debian-policy/policy.pdf.gz",
        "doc/debian-policy/policy.html/*.html",
    ],
    "fhs": [f"doc/debian-policy/fhs/fhs-3.0.{suffix}" for suffix in ("txt.gz", "pdf.gz", "html")],
    **{
        f"developers-reference{code and '-'}{code}": [
            f"developers-reference/{code}/{name}".replace("//", "/")
            for name in ("developers-reference.txt.gz", "developers-reference.pdf", "*.html")
        ]
        for code in ("", "de", "ja")
    },
    # These have no plain text, so that of their web pages' paragraphs stands in.
    **{
        name: [f"R/doc/manual/{name}.{suffix}" for suffix in ("html", "pdf", "html")]
        for name in ("R-intro", "R-lang", "R-admin", "R-exts", "R-data")
    },
}
_END = re.compile(r"(?<=[a-z]{2}[.!?])\s+(?=[A-Z])|(?<=[。！？])")
_PROSE = re.compile(r"[A-ZÀ-Þ]\S*(?: \S+){5,}[.!?]|.{15,}[。！？]")
_NOT_PROSE = re.compile(r"[|=<>{}\\#@]|\.\.|--|\[\d+\]|^\W")
_SPACE_BY_IDEOGRAPH = re.compile(f" (?={UNSPACED.pattern})|(?<={UNSPACED.pattern}) ")
_IGNORED = re.compile(r"[^\w\s-]|_")

_TEMPLATE = """<?xml version="1.0" encoding="UTF-8"?>
<office:document xmlns:office="urn:oasis:names:tc:opendocument:xmlns:office:1.0"
 xmlns:style="urn:oasis:names:tc:opendocument:xmlns:style:1.0"
 xmlns:text="urn:oasis:names:tc:opendocument:xmlns:text:1.0"
 xmlns:fo="urn:oasis:names:tc:opendocument:xmlns:xsl-fo-compatible:1.0"
 office:version="1.2" office:mimetype="application/vnd.oasis.opendocument.text">
<office:styles><style:style style:name="Standard" style:family="paragraph">
<style:paragraph-properties fo:text-align="justify" fo:text-indent="0.4cm"/>
<style:text-properties fo:font-size="10pt" fo:language="en" fo:country="US" fo:hyphenate="true"/>
</style:style></office:styles>
<office:automatic-styles><style:page-layout style:name="page">
<style:page-layout-properties fo:page-width="21cm" fo:page-height="29.7cm" fo:margin="2cm">
<style:columns fo:column-count="2" fo:column-gap="0.6cm"/></style:page-layout-properties>
<style:header-style><style:header-footer-properties fo:margin-bottom="0.5cm"/></style:header-style>
<style:footer-style><style:header-footer-properties fo:margin-top="0.5cm"/></style:footer-style>
</style:page-layout></office:automatic-styles>
<office:master-styles><style:master-page style:name="Standard" style:page-layout-name="page">
<style:header><text:p>Proceedings of the Pump Society, volume 12</text:p></style:header>
<style:footer><text:p>Page <text:page-number/></text:p></style:footer>
</style:master-page></office:master-styles>
<office:body><office:text>{}</office:text></office:body></office:document>"""
_NOTE = """<text:note text:note-class="footnote"><text:note-citation/><text:note-body>
<text:p>This remark is no part of the text above it.</text:p></text:note-body></text:note>"""


def prose_sentences(paragraphs: Iterable[str]) -> list[str]:
    """By plain rules, which share no code with the readers or the splitter."""
    pieces = (piece for text in paragraphs for piece in _END.split(" ".join(text.split())))
    return [piece for piece in pieces if _PROSE.fullmatch(piece) and not _NOT_PROSE.search(piece)]


def _words(text: str) -> str:
    """Quotes and emphasis differ between a manual's formats. Hyphens and spaces must not."""
    text = unicodedata.normalize("NFKC", re.sub("[‐‑]", "-", re.sub(r"(?<=\w-)\n\s*", "", text)))
    words = " ".join(_IGNORED.sub("", text).casefold().split())
    return _SPACE_BY_IDEOGRAPH.sub("", words)  # wrapping puts them there


def count_whole(sentences: Sequence[str], files: Iterable[Path], misses: bool) -> Counter[str]:
    """A sentence is whole if one block holds it, with nothing put in or left out."""
    blocks = [
        (block.kind.is_prose, _words(document.text[block.start : block.end]))
        for document in map(read_document, files)
        for block in document.blocks
    ]
    prose, others = ("\n".join(text for own, text in blocks if own == wanted) for wanted in (1, 0))
    counts = Counter(sentences=len(sentences))
    for sentence in sentences:
        words = _words(sentence)
        found = "prose" if words in prose else "other" if words in others else "broken"
        counts[found] += 1
        if misses and found != "prose":
            click.echo(f"    {found}: {_where_it_breaks(words, prose + others)}")
    return counts


def _where_it_breaks(words: str, text: str) -> str:
    kept = bisect_left(range(len(words)), True, key=lambda last: words[: last + 1] not in text)
    if kept == len(words):
        return words[:100]
    read = text[text.index(words[:kept]) + kept :][:40]
    return f"{words[:kept][-40:]}|{words[kept:][:40]}    is read as    |{read!r}"


def _report(name: str, form: str, counts: Counter[str]) -> None:
    if not (total := counts["sentences"]):
        return
    click.echo(
        f"{name:26}{form:17}{counts['sentences']:7,} sentences, "
        f"{1 - counts['broken'] / total:6.1%} whole, {counts['prose'] / total:6.1%} whole as prose"
    )


def _unpacked(path: Path, folder: Path) -> Path:
    if path.suffix != ".gz":
        return path
    (folder / path.stem).write_bytes(gzip.decompress(path.read_bytes()))
    return folder / path.stem


def _convert(files: Iterable[Path], form: str, folder: Path) -> None:
    profile = f"-env:UserInstallation={(folder.parent / 'profile').as_uri()}"
    command = ["soffice", profile, "--headless", "--convert-to", form, "--outdir", folder, *files]
    subprocess.run(command, check=True, capture_output=True)


def _typeset(text: str) -> str:
    """In two columns, with hyphenation, a header, page numbers, and footnotes within sentences."""
    paragraphs = []
    for number, line in enumerate(filter(str.strip, text.splitlines())):
        line = escape(re.sub(r"[\0-\x1f]", " ", line))
        line = line.replace(", ", f",{_NOTE} ", 1) if number % 5 == 4 else line
        paragraphs.append(f'<text:p text:style-name="Standard">{line}</text:p>')
    return _TEMPLATE.format("\n".join(paragraphs))


misses_option = click.option("--misses", is_flag=True, help="Print each sentence that is missed.")


@click.group(help=__doc__)
def main() -> None:
    pass


@main.command()
@click.argument("root", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.argument("names", nargs=-1, type=click.Choice(list(MANUALS)))
@misses_option
def manuals(root: Path, names: Sequence[str], misses: bool) -> None:
    for name in names or MANUALS:
        with tempfile.TemporaryDirectory() as folder:
            plain, *forms = (
                [
                    _unpacked(file, Path(folder))
                    for file in sorted(root.glob(f"usr/share/{pattern}"))
                ]
                for pattern in MANUALS[name]
            )
            if not all([plain, *forms]):
                click.echo(f"{name} is not in {root}")
                continue
            if plain[0].suffix == ".html":
                page = html.parse(plain[0])
                for link in page.iterfind(".//a[@href]"):
                    link.text = "#"  # the PDF words it otherwise, so its sentence is left out
                paragraphs = [paragraph.text_content() for paragraph in page.iter("p")]
            else:
                text = re.sub(r"(?<=\w-)\n +|(?<=\w-)\n(?=\w)", "", plain[0].read_text())
                paragraphs = re.split(r"\n\s*\n|\n\s*\* ", text)
            sentences = prose_sentences(paragraphs)
            for files in forms:
                _report(name, files[0].suffix[1:], count_whole(sentences, files, misses))


@main.command()
@click.argument("tables", nargs=-1, type=click.Path(exists=True, dir_okay=False, path_type=Path))
@click.option("--rows", default=5, help="Of each table's column `document`.")
@click.option(
    "--keep", type=click.Path(path_type=Path), help="A folder to make the files in, once."
)
@misses_option
def converted(tables: Sequence[Path], rows: int, keep: Path | None, misses: bool) -> None:
    with tempfile.TemporaryDirectory() as scratch:
        folder, texts = (keep or Path(scratch)).resolve(), {}
        (folder / "sources").mkdir(parents=True, exist_ok=True)
        for table in tables:
            for row in islice(read_rows(table, ["document"]), rows):
                name = f"{table.parent.name}-{table.stem}-{row.number}"
                texts[table, name] = text = row.text("document")
                (folder / f"sources/{name}.txt").write_text(text, encoding="utf-8-sig")
                (folder / f"sources/{name}.fodt").write_text(_typeset(text), encoding="utf-8")

        for layout, source in (("plain", "txt"), ("columns", "fodt")):
            for form in ("pdf", "docx", "html"):
                files = {key: folder / layout / f"{key[1]}.{form}" for key in texts}
                if new := [key[1] for key, file in files.items() if not file.exists()]:
                    _convert((folder / f"sources/{n}.{source}" for n in new), form, folder / layout)
                total = Counter[str]()
                for table in tables:
                    counts = Counter[str]()
                    for key in (key for key in texts if key[0] == table):
                        sentences = prose_sentences(texts[key].splitlines())
                        counts += count_whole(sentences, [files[key]], misses)
                    _report(table.parent.name, f"{form}, {layout}", counts)
                    total += counts
                _report("all", f"{form}, {layout}", total)


def _reading(files: list[Path]) -> Callable[[], int]:
    return lambda: len(read_document(files[0]).text)


@main.command()
@click.argument("pdf", type=click.Path(exists=True, dir_okay=False, path_type=Path))
@click.option("--pages", default=100, help="The least of the three sizes.")
def speed(pdf: Path, pages: int) -> None:
    """On its pages, repeated as often as needed. The time includes importing the reader."""
    source = pypdfium2.PdfDocument(pdf)
    with tempfile.TemporaryDirectory() as folder:
        for count in (pages, 2 * pages, 4 * pages):
            cut, file = pypdfium2.PdfDocument.new(), Path(folder, f"{count}.pdf")
            for start in range(0, count, len(source)):
                cut.import_pages(source, list(range(min(len(source), count - start))))
            cut.save(file)
            timing = timed(Contender(_reading), [file])
            click.echo(
                f"{count:5} pages, {timing.output:10,} characters: "
                f"{1 / timing.rate:.2f} CPU seconds, {timing.megabytes:.0f} MB"
            )


if __name__ == "__main__":
    main()
