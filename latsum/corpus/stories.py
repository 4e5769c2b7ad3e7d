"""A corpus of `.story` files: paragraphs, then each highlight after an `@highlight` line."""

import io
import re
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from pathlib import Path

from latsum.corpus.decoding import decoded
from latsum.corpus.records import (
    MAX_CHARACTERS,
    Record,
    Skipped,
    Split,
    check_corpus,
    keep_or_skip,
    too_long,
)
from latsum.corpus.splits import hashed_split, listed_splits, named_split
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


def read_stories(
    path: Path, *, validation_share: float, test_share: float, seed: int, encoding: str
) -> Iterator[Record | Skipped]:
    """Stream the stories: files in name order, and an archive's in the order that it has."""
    if path.is_dir():
        folder, files = path, list_files(path)
    elif path.exists() and is_archive(path):
        folder, files = path.parent, [path]
    else:
        problem = "is not a folder or an archive" if path.exists() else "does not exist"
        raise LatsumError(f"{path} {problem}. {_EXPECTED}")

    listed = listed_splits(files)
    stories = read_story_files(files, folder)
    if listed is None:
        stories = _named_all_or_none(stories)
        fix = "Add stories, or raise that split's share if no folders are named after the splits."
    else:
        fix = "A story is used only if its name is the SHA-1 of a line in the URL lists."
    draw = partial(
        hashed_split, validation_share=validation_share, test_share=test_share, seed=seed
    )
    rows = _placed_rows(stories, listed, draw, encoding, source=path)
    return check_corpus(rows, source=str(path), empty_split_fix=fix)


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


def _placed_rows(
    stories: Iterable[StoryFile],
    listed: dict[str, Split] | None,
    draw: Callable[[str], Split],
    encoding: str,
    *,
    source: Path,
) -> Iterator[tuple[str, Record | Skipped]]:
    file = None
    for story in stories:
        id, file = story.path.stem, story.path.as_posix()
        document, highlights = parse_story(story.content, file, encoding)
        split = (named_split(story.path) or draw(document)) if listed is None else listed.get(id)
        if split is None:
            yield file, Skipped("train", id, file, "not in the URL lists")
        else:
            yield file, keep_or_skip(split, id, document, [highlights], file=file)
    if file is None:
        raise LatsumError(f"{source} holds no .story file. {_EXPECTED}")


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
