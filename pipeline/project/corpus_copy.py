"""The project's copy of a user's corpus: DVC holds it, and it follows the original.

A link to the original would not do. DVC replaces a symbolic link with a copy, and an edit through
a hard link would change what its cache holds.
"""

import json
import logging
import os
from collections.abc import Iterator, Mapping
from pathlib import Path

from latsum.corpus.formats.parallel import is_parallel, pair_of
from latsum.corpus.formats.stories import is_archive, is_story, list_files
from latsum.corpus.formats.tables import read_rows
from latsum.corpus.layouts import Layout, find_layout
from latsum.corpus.named_files import as_spelt_on_disk, check_named_file, file_name, place_in_corpus
from latsum.corpus.splits import file_split, is_url_list
from latsum.errors import LatsumError
from latsum.pipeline.base.files import content_hash, files_in, md5, stamp
from latsum.pipeline.base.scratch import SCRATCH_ROOT, remove
from latsum.pipeline.params import PARAMS_FILE, load_params
from latsum.section import Section
from latsum.whole_files import write_whole

logger = logging.getLogger(__name__)

CORPUS_FOLDER = Path("corpus")
# Git ignores it, so a clone has only the copy.
ORIGINAL_FILE = Path("corpus.original.json")
# A larger copy shares its bytes with DVC's cache, which makes it read-only.
LINKED_BYTES = 50_000_000

# From each file's name within the copy to where it lies.
Files = Mapping[str, Path]


class Original(Section):
    """As it was when it was last copied."""

    format_version: int = 1
    path: str
    stamp: str
    digest: str


def path_of_copy(layout: Layout, names_files: bool) -> Path:
    """For `download.path`. A lone table stays lone, so that its name gives it no split."""
    is_folder = layout.path.is_dir() or layout.kind == "parallel" or names_files
    return CORPUS_FOLDER if is_folder else CORPUS_FOLDER / layout.path.name


def take_copy(path: Path, root: Path) -> None:
    from dvc.fs import generic, localfs

    # A link to a file keeps its own name, whose suffix gives the format.
    original = path.resolve() if path.is_dir() else path.parent.resolve() / path.name
    files_stamp = _stamp(original, root)  # first, so that an edit during the copy shows next time
    files = _files_to_copy(original, root)
    for _, file, name, place in _named_files(original, root):
        check_named_file(file, name, place)
    partial, copy = root / SCRATCH_ROOT / ".corpus", root / CORPUS_FOLDER
    remove(partial)
    for name, file in files.items():
        (partial / name).parent.mkdir(parents=True, exist_ok=True)
        source, target = str(file.resolve()), str(partial / name)
        generic.transfer(localfs, source, localfs, target, links=["reflink", "copy"])
    remove(copy)
    partial.rename(copy)
    _add_to_dvc(root, is_large=sum(file.stat().st_size for file in files.values()) > LINKED_BYTES)
    _remember(Original(path=str(original), stamp=files_stamp, digest=_digest_of_copy(root)), root)


def follow_original(root: Path = Path()) -> None:
    """Copy it again if it has changed. This runs at the start of every `dvc repro`."""
    if not (known := _followed(root)):
        return
    if not Path(known.path).exists():
        logger.warning(
            "%s is gone, so this run reads the copy in %s/. If it has moved, put its new path in "
            "%s. To make the copy the corpus, delete that file.",
            *(known.path, CORPUS_FOLDER, ORIGINAL_FILE),
        )
        return
    if (files_stamp := _stamp(Path(known.path), root)) == known.stamp:
        return
    digest = _digest(_files_to_copy(Path(known.path), root))
    if digest == known.digest:
        _remember(known.model_copy(update={"stamp": files_stamp}), root)
        return
    if (root / CORPUS_FOLDER).exists() and _digest_of_copy(root) not in (known.digest, digest):
        raise LatsumError(
            f"Both {known.path} and its copy in {CORPUS_FOLDER}/ have changed. To go on with the "
            f"first, delete {CORPUS_FOLDER}/. To go on with the copy, delete {ORIGINAL_FILE}."
        )
    logger.info("%s has changed. Copying it to %s/.", _subject(known, root), CORPUS_FOLDER)
    take_copy(Path(known.path), root)


def changed_original(root: Path = Path()) -> str | None:
    """What to call it, if it holds an edit that the next `dvc repro` will take."""
    if not (known := _followed(root)) or not Path(known.path).exists():
        return None
    original = Path(known.path)
    is_same = (
        _stamp(original, root) == known.stamp
        or _digest(_files_to_copy(original, root)) == known.digest
    )
    return None if is_same else _subject(known, root)


def _subject(known: Original, root: Path) -> str:
    names_files = load_params(root / PARAMS_FILE)["download"].file_column
    return f"{known.path}, or a file that it names," if names_files else known.path


def _followed(root: Path) -> Original | None:
    if not (file := root / ORIGINAL_FILE).exists():
        return None
    if not Path(load_params(root / PARAMS_FILE)["download"].path).is_relative_to(CORPUS_FOLDER):
        return None
    try:
        return Original.model_validate_json(file.read_bytes())
    except ValueError as error:
        raise LatsumError(
            f"{file} is damaged. Mend it, or delete it to make {CORPUS_FOLDER}/ the corpus."
        ) from error


def _remember(original: Original, root: Path) -> None:
    write_whole(root / ORIGINAL_FILE, (json.dumps(original.model_dump(), indent=2) + "\n").encode())


def _files_to_copy(original: Path, root: Path) -> Files:
    """Only those that are read: whatever else lies in the folder must not be pushed."""
    files = _layout_files(original)
    named = {place: file for place, file, _, _ in _named_files(original, root)}
    if named and not original.is_dir() and file_split(Path(original.name)):
        files = {f"all{original.suffix}": original}  # in a folder, its name would give it a split
    return {**files, **named}


def _named_files(original: Path, root: Path) -> Iterator[tuple[str, Path, str, str]]:
    """For each row: its file's place in the copy, where it lies, its name, and the row's place."""
    params = load_params(root / PARAMS_FILE)["download"]
    if column := params.file_column:
        for table in find_layout(original).files:
            for row in read_rows(table.path, [column], encoding=params.encoding):
                if name := file_name(row, column):
                    file = as_spelt_on_disk(table.path.parent / name)
                    yield str(place_in_corpus(name, table.name)), file, name, row.place


def _layout_files(original: Path) -> Files:
    layout = find_layout(original)
    if not original.is_dir():
        if layout.kind == "parallel":
            return {f"all{file.suffix}": file for file in pair_of(original)}
        return {original.name: original}
    if layout.kind == "stories":
        names = (file.relative_to(original) for file in list_files(original))
        files = [original / n for n in names if is_story(n) or is_archive(n) or is_url_list(n)]
    elif layout.kind == "parallel":
        files = [file for source in layout.files for file in pair_of(source.path)]
    else:
        files = [table.path for table in layout.files]
    return {file.relative_to(original).as_posix(): file for file in files}


def followed_paths() -> list[Path]:
    """All that `follow_original` looks at."""
    if not (known := _followed(Path())):
        return [ORIGINAL_FILE]
    original = Path(known.path)
    return [ORIGINAL_FILE, *(_places(original, Path()) if original.exists() else [original])]


def _stamp(original: Path, root: Path) -> str:
    return stamp(filter(os.path.exists, _places(original, root)))


def _places(original: Path, root: Path) -> list[Path]:
    own = pair_of(original) if original.is_file() and is_parallel(original) else [original]
    named = (file for _, file, _, _ in _named_files(original, root))
    return [*own, *(file for file in named if not file.is_dir())]


def _digest(files: Files) -> str:
    hashes = sorted((name, content_hash(file)) for name, file in files.items())
    return md5(json.dumps(hashes).encode()).hexdigest()


def _digest_of_copy(root: Path) -> str:
    copy = root / CORPUS_FOLDER
    return _digest({file.relative_to(copy).as_posix(): file for file in files_in(copy)})


def _add_to_dvc(root: Path, *, is_large: bool) -> None:
    from dvc.exceptions import DvcException
    from dvc.repo import Repo

    config = {"cache": {"type": "hardlink,copy"}} if is_large else {}
    try:
        with Repo(str(root), config=config) as repo:
            repo.scm_context.quiet = True
            repo.add(str((root / CORPUS_FOLDER).resolve()))
    except DvcException as error:
        raise LatsumError(f"DVC could not take {root / CORPUS_FOLDER}: {error}") from error
