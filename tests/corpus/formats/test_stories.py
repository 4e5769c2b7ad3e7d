import hashlib
import shutil
import tarfile
from collections import Counter

import pytest

from latsum.corpus.formats.stories import parse_story, story_source
from latsum.corpus.limits import MAX_CHARACTERS
from latsum.corpus.records import Record, Skipped
from latsum.corpus.sources import Draw, read_corpus
from latsum.corpus.splits import hashed_split
from latsum.errors import LatsumError
from tests.corpus.made_up import prose

STORY = (
    "The café pump\nfailed.\n\nCrews came.\n\n"
    "@highlight\n\nPump fails\n\n@highlight\n\nPlant reopens Friday\n"
)
PARSED = ("The café pump\nfailed.\n\nCrews came.", "Pump fails\nPlant reopens Friday")


def read(path, seed=0):
    return list(read_corpus(story_source(path, "utf-8"), Draw(0.3, 0.3, seed)))


def write(folder, ids):
    folder.mkdir(parents=True, exist_ok=True)
    for id in ids:
        (folder / f"{id}.story").write_bytes(f"{prose(id, 20)}\n\n{STORY}".encode())
    return folder


def splits(rows):
    return {row.id: row.split for row in rows}


@pytest.fixture
def corpus(tmp_path):
    write(tmp_path / "corpus" / "cnn" / "stories", [f"{i:03}" for i in range(30)])
    return tmp_path / "corpus"


@pytest.mark.parametrize(
    "text",
    [
        STORY,
        "\ufeff" + STORY.replace("\n", "\r\n"),
        "\n" + STORY.replace("\n\n", " \n\t\n\n") + "\n@highlight\n",
        STORY.replace("@highlight\n\n", "@Highlight\n").rstrip(),
        STORY.replace("reopens ", "reopens\n"),
    ],
    ids=["clean", "windows", "loose", "tight", "wrapped"],
)
def test_a_story_is_paragraphs_and_highlights(text):
    assert parse_story(text.encode(), "a.story", "utf-8") == PARSED


def test_another_encoding_is_named_and_not_guessed():
    assert parse_story(STORY.encode("cp1252"), "a.story", "cp1252") == PARSED
    with pytest.raises(LatsumError, match=r"a.story is not utf-8.*download.encoding"):
        parse_story(STORY.encode("cp1252"), "a.story", "utf-8")


@pytest.mark.parametrize("kind", ["gztar", "tar", "zip"])
def test_an_archive_reads_as_its_folder_and_clutter_has_no_effect(corpus, tmp_path, kind):
    expected = read(corpus)
    assert [row.id for row in expected] == [f"{i:03}" for i in range(30)]
    assert (expected[7].document, expected[7].references) == (
        f"{prose('007', 20)}\n\n{PARSED[0]}",
        [PARSED[1]],
    )
    write(corpus / "__MACOSX", ["001"])
    for name in (".DS_Store", "._001.story", "notes.txt"):
        (corpus / "cnn" / "stories" / name).write_bytes(b"\xff\x00")
    archive = tmp_path / shutil.make_archive(tmp_path / "deep" / "er" / "all", kind, corpus)
    assert read(corpus) == expected
    assert sorted(read(archive), key=lambda row: row.id) == expected
    assert read(tmp_path / "deep") == read(archive)


def test_a_story_that_lacks_a_part_is_skipped(corpus):
    (corpus / "a.story").write_text("\n\n@highlight\n\nPump fails\n")
    (corpus / "b.STORY").write_text("The pump failed.\n")
    rows = read(corpus)
    assert len(rows) == 32
    assert [(row.id, row.file, row.reason) for row in rows if isinstance(row, Skipped)] == [
        ("a", "a.story", "blank document"),
        ("b", "b.STORY", "blank summary"),
    ]


def test_copies_stay_together_and_new_stories_move_none(corpus):
    before = splits(read(corpus))
    assert splits(read(corpus, seed=1)) != before
    for id in before:
        text = (corpus / "cnn" / "stories" / f"{id}.story").read_bytes()
        (corpus / f"copy-{id}.story").write_bytes(text.replace(b"\n\n", b"\n") + b"\nMore")
    write(corpus / "added", ["x", "y", "z"])
    after = splits(read(corpus))
    assert all(after[id] == after[f"copy-{id}"] == split for id, split in before.items())


def test_the_drawn_splits_have_their_shares():
    counts = Counter(
        hashed_split(f"text {i}", validation_share=0.2, test_share=0.1, seed=3)
        for i in range(10_000)
    )
    assert counts == pytest.approx({"train": 7_000, "validation": 2_000, "test": 1_000}, abs=150)


def test_folders_and_archives_can_name_the_splits(tmp_path):
    corpus = tmp_path / "test" / "corpus"  # names above the corpus do not count
    write(corpus / "Train" / "cnn", ["a", "b"])
    write(corpus / "val", ["c"])
    shutil.make_archive(corpus / "test", "gztar", write(tmp_path / "loose", ["d"]))
    assert splits(read(corpus)) == {"a": "train", "b": "train", "c": "validation", "d": "test"}
    write(corpus, ["stray"])
    with pytest.raises(LatsumError, match=r"but stray.story is not"):
        read(corpus)


def test_the_official_url_lists_come_first(tmp_path):
    ids = {}
    for name, split in [("train", "train"), ("val", "validation"), ("test", "test")]:
        (tmp_path / f"all_{name}.txt").write_text(f"http://news.example/{name}\r\n\r\n")
        ids[hashlib.sha1(f"http://news.example/{name}".encode()).hexdigest()] = split
    write(tmp_path / "train", [*ids, "other"])
    rows = read(tmp_path)
    assert splits(row for row in rows if isinstance(row, Record)) == ids
    assert rows[-1] == Skipped("train", "other", "train/other.story", "not in the URL lists")
    (tmp_path / "all_val.txt").unlink()
    with pytest.raises(LatsumError, match=r"no all_val.txt"):
        read(tmp_path)


@pytest.mark.parametrize("kind", ["gztar", "tar", "zip"])
@pytest.mark.parametrize("share", [0, 0.5, 0.8])
def test_an_archive_cut_short_is_an_error(corpus, tmp_path, kind, share):
    archive = tmp_path / shutil.make_archive(tmp_path / "cut", kind, corpus)
    content = archive.read_bytes()
    archive.write_bytes(content[: int(len(content) * share)])
    with pytest.raises(LatsumError, match=f"Cannot read the archive .*{archive.name}"):
        read(archive)


def test_a_tar_cut_between_two_stories_is_an_error(corpus, tmp_path):
    archive = tmp_path / shutil.make_archive(tmp_path / "cut", "tar", corpus)
    with tarfile.open(archive) as tar:
        last = tar.getmembers()[-1].offset
    archive.write_bytes(archive.read_bytes()[:last])
    with pytest.raises(LatsumError, match="cut short"):
        read(archive)


def test_a_corpus_that_cannot_be_used_says_why(corpus, tmp_path):
    (tmp_path / "empty").mkdir()
    write(tmp_path / "two", ["a", "b"])
    write(corpus / "again", ["007"])
    (write(tmp_path / "long", []) / "x.story").write_text("x" * (MAX_CHARACTERS + 1))
    for name, message in [
        ("absent", "does not exist"),
        ("empty", "holds no .story file"),
        ("two", "no usable .*2 read"),
        ("corpus", "'007' appears twice: in again/007.story, and in cnn/stories/007.story"),
        ("long", "x.story: .*limit of 5,000,000"),
    ]:
        with pytest.raises(LatsumError, match=message):
            read(tmp_path / name)


@pytest.mark.slow
def test_the_real_archive_is_read_whole(cnndm):
    rows = read(cnndm / "cnn-stories.tgz")
    assert len(rows) == 7_000
    assert not any("@highlight" in row.document + row.references[0] for row in rows)
