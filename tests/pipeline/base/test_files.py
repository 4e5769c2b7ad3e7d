import os

from latsum.pipeline.base import files
from latsum.pipeline.base.files import content_hash, files_in


def test_links_are_followed_but_not_in_a_circle_and_clutter_is_left_out(tmp_path):
    for name in ("corpus/a.txt", "corpus/.DS_Store", "elsewhere/b.txt"):
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).touch()
    for link, target in [("linked", "elsewhere"), ("again", "corpus"), ("broken", "absent")]:
        (tmp_path / "corpus" / link).symlink_to(tmp_path / target)
    found = [file.relative_to(tmp_path).as_posix() for file in files_in(tmp_path / "corpus")]
    assert found == ["corpus/a.txt", "corpus/linked/b.txt"]


def test_a_remembered_hash_is_dropped_by_an_edit_that_keeps_size_and_time(tmp_path, monkeypatch):
    monkeypatch.setattr(files, "SETTLED_NS", -(10**9))
    file, memo = tmp_path / "a.txt", tmp_path / "memo"
    file.write_text("one")
    first, status = content_hash(file, memo), file.stat()
    assert len(list(memo.iterdir())) == 1
    while file.stat().st_ctime_ns == status.st_ctime_ns:
        file.write_text("two")
        os.utime(file, ns=(status.st_atime_ns, status.st_mtime_ns))
    assert content_hash(file, memo) == content_hash(file) != first


def test_a_memo_that_is_damaged_or_cannot_be_written_is_no_reason_to_fail(tmp_path, monkeypatch):
    monkeypatch.setattr(files, "SETTLED_NS", -(10**9))
    file, memo = tmp_path / "a.txt", tmp_path / "memo"
    file.write_text("one")
    expected = content_hash(file, memo)
    next(memo.iterdir()).write_bytes(b"\xff")
    assert content_hash(file, memo) == content_hash(file, file / "under a file") == expected
