"""A corpus of `.story` files: paragraphs, then each highlight after an `@highlight` line."""

import gzip
import io
import os
import re
import tarfile
import zipfile
import zlib
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import islice
from pathlib import Path, PurePath, PurePosixPath
from typing import IO

from latsum.corpus.formats.decoding import decoded
from latsum.corpus.limits import MAX_CHARACTERS, too_long
from latsum.corpus.records import SPLITS, Example, Split
from latsum.corpus.sources import Corpus, given_splits
from latsum.corpus.splits import listed_splits, named_split
from latsum.errors import LatsumError

ARCHIVE_SUFFIXES = (".tgz", ".tar.gz", ".tar", ".zip")

# No text within the limit takes this many bytes, so reading can stop here.
MAX_BYTES = 4 * (MAX_CHARACTERS + 2)

# zipfile raises RuntimeError for a password or an unknown compression.
_DAMAGE = (
    tarfile.TarError,
    zipfile.BadZipFile,
    gzip.BadGzipFile,
    zlib.error,
    EOFError,
    RuntimeError,
)


@dataclass(frozen=True)
class StoryFile:
    path: PurePath  # from the corpus folder, with an archive as one more folder
    content: bytes


def list_files(folder: Path) -> list[Path]:
    """Every file under the folder that is not hidden, sorted."""

    def refuse(error: OSError) -> None:
        raise error  # os.walk would leave out a folder that it cannot read

    files: list[Path] = []
    for parent, folders, names in os.walk(folder, onerror=refuse, followlinks=True):
        folders[:] = [name for name in folders if not is_hidden(name)]
        files += [Path(parent, name) for name in names if not is_hidden(name)]
    return sorted(files, key=str)


def is_archive(path: PurePath) -> bool:
    return path.name.lower().endswith(ARCHIVE_SUFFIXES)


def read_story_files(files: Iterable[Path], folder: Path) -> Iterator[StoryFile]:
    for path in files:
        name = path.relative_to(folder)
        if is_story(name):
            with path.open("rb") as stream:
                yield StoryFile(name, stream.read(MAX_BYTES))
        elif is_archive(name):
            members = _zip_stories if path.suffix.lower() == ".zip" else _tar_stories
            try:
                for member, content in members(path):
                    yield StoryFile(name / member.lstrip("/"), content.read(MAX_BYTES))
            except _DAMAGE as error:
                cause = str(error).splitlines()[0].rstrip(":")
                raise LatsumError(
                    f"Cannot read the archive {path} ({cause}). Download or copy it again."
                ) from error


def _zip_stories(path: Path) -> Iterator[tuple[str, IO[bytes]]]:
    with zipfile.ZipFile(path) as archive:
        for member in archive.infolist():
            if not member.is_dir() and is_story(PurePosixPath(member.filename)):
                with archive.open(member) as content:
                    yield member.filename, content


def _tar_stories(path: Path) -> Iterator[tuple[str, IO[bytes]]]:
    with tarfile.open(path) as archive:
        while member := archive.next():
            archive.members.clear()  # type: ignore[attr-defined]  # or it keeps every header
            if member.isdir() or not is_story(PurePosixPath(member.name)):
                continue
            content = archive.extractfile(member) if member.isfile() else None
            if content is None:
                raise LatsumError(f"{member.name} in {path} is a link. Extract the archive first.")
            yield member.name, content
        # tarfile takes a cut or damaged header for the end. The real end is a run of zeros,
        # and reading to it also verifies gzip's checksum.
        ending = archive.fileobj.read(MAX_BYTES)
        if not ending or any(ending):
            raise tarfile.ReadError("it is cut short or damaged")


def is_story(path: PurePath) -> bool:
    return path.suffix.lower() == ".story" and not any(map(is_hidden, path.parts))


def is_hidden(name: str) -> bool:
    # Excel keeps `~$name.xlsx` beside a workbook that is open.
    return name == "__MACOSX" or (name.startswith((".", "~$")) and name != "..")


HIGHLIGHT_MARK = re.compile(r"^[ \t]*+@highlight[ \t]*+$", re.IGNORECASE | re.MULTILINE)
_PARAGRAPH_BREAK = re.compile(r"\n{2,}")
_EXPECTED = f"Give a folder of .story files, or an archive ({', '.join(ARCHIVE_SUFFIXES)})."


def story_source(path: Path, encoding: str) -> Corpus:
    """The stories: files in name order, and an archive's in the order that it has."""
    if path.is_dir():
        folder, files = path, list_files(path)
    elif path.exists() and is_archive(path):
        folder, files = path.parent, [path]
    else:
        problem = "is not a folder or an archive" if path.exists() else "does not exist"
        raise LatsumError(f"{path} {problem}. {_EXPECTED}")

    listed = listed_splits(files)

    def stories() -> Iterator[StoryFile]:
        return read_story_files(files, folder)

    def examples() -> Iterator[Example]:
        checked = _named_all_or_none(stories()) if listed is None else stories()
        return (_example(story, listed, encoding) for story in checked)

    if not (first := list(islice(stories(), 1))):
        raise LatsumError(f"{path} holds no .story file. {_EXPECTED}")
    if listed is not None:
        fix = "A story is used only if its name is the SHA-1 of a line in the URL lists."
        return Corpus(str(path), examples, frozenset(SPLITS), fix, is_official=True)
    named = stories() if named_split(first[0].path) else []
    return Corpus(str(path), examples, given_splits(named_split(story.path) for story in named))


def parse_story(content: bytes, name: str, encoding: str) -> tuple[str, str]:
    """The document, a blank line between its paragraphs, and the highlights, one a line."""
    if len(content) >= MAX_BYTES:
        raise too_long(name)
    with decoded(io.BytesIO(content), name, encoding) as stream:
        text = stream.read()
    if len(text) > MAX_CHARACTERS:
        raise too_long(name)
    body, *marked = HIGHLIGHT_MARK.split("\n".join(line.strip() for line in text.split("\n")))
    highlights = [part.replace("\n", " ") for block in marked for part in _paragraphs(block)]
    return "\n\n".join(_paragraphs(body)), "\n".join(highlights)


def _paragraphs(text: str) -> list[str]:
    return [paragraph for paragraph in _PARAGRAPH_BREAK.split(text.strip()) if paragraph]


def _example(story: StoryFile, listed: dict[str, Split] | None, encoding: str) -> Example:
    id, file = story.path.stem, story.path.as_posix()
    document, highlights = parse_story(story.content, file, encoding)
    split = named_split(story.path) if listed is None else listed.get(id)
    exclusion = "not in the URL lists" if listed is not None and split is None else None
    return Example(file, file, split, id, document, [highlights], exclusion=exclusion)


def _named_all_or_none(stories: Iterable[StoryFile]) -> Iterator[StoryFile]:
    """Refuse a mixture, since drawing splits for strays would change a given test set."""
    examples = {}
    for story in stories:
        examples[named_split(story.path) is not None] = story.path
        if len(examples) == 2:
            raise LatsumError(
                f"{examples[True]} is in a folder or archive named after a split, but "
                f"{examples[False]} is not. Put every story under train, validation or test, "
                "or none."
            )
        yield story
