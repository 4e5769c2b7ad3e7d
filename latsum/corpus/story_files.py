"""Find `.story` files in folders and archives, in a fixed order, extracting nothing."""

import gzip
import os
import tarfile
import zipfile
import zlib
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path, PurePath, PurePosixPath
from typing import IO

from latsum.corpus.limits import MAX_CHARACTERS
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
