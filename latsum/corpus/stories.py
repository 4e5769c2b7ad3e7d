"""A corpus of `.story` files: paragraphs, then each highlight after an `@highlight` line."""

import io
import re
from collections.abc import Iterable, Iterator
from itertools import islice
from pathlib import Path

from latsum.corpus.decoding import decoded
from latsum.corpus.limits import MAX_CHARACTERS, too_long
from latsum.corpus.records import SPLITS, Example, Split
from latsum.corpus.sources import Source, given_splits
from latsum.corpus.splits import listed_splits, named_split
from latsum.corpus.story_files import (
    ARCHIVE_SUFFIXES,
    MAX_BYTES,
    StoryFile,
    is_archive,
    list_files,
    read_story_files,
)
from latsum.errors import LatsumError

_HIGHLIGHT_MARK = re.compile(r"^@highlight$", re.IGNORECASE | re.MULTILINE)
_PARAGRAPH_BREAK = re.compile(r"\n{2,}")
_EXPECTED = f"Give a folder of .story files, or an archive ({', '.join(ARCHIVE_SUFFIXES)})."


def story_source(path: Path, encoding: str) -> Source:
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
        return Source(str(path), examples, frozenset(SPLITS), fix)
    named = stories() if named_split(first[0].path) else []
    return Source(str(path), examples, given_splits(named_split(story.path) for story in named))


def parse_story(content: bytes, name: str, encoding: str) -> tuple[str, str]:
    """The document, a blank line between its paragraphs, and the highlights, one a line."""
    if len(content) >= MAX_BYTES:
        raise too_long(name)
    with decoded(io.BytesIO(content), name, encoding) as stream:
        text = stream.read()
    if len(text) > MAX_CHARACTERS:
        raise too_long(name)
    body, *marked = _HIGHLIGHT_MARK.split("\n".join(line.strip() for line in text.split("\n")))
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
