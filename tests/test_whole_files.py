import os
import signal
import subprocess
import sys

import pytest

from latsum.errors import LatsumError
from latsum.whole_files import flush_to_disk, write_whole, writing_whole

WRITER = """
import pathlib, resource, signal, sys
from latsum.whole_files import writing_whole
signal.signal(signal.SIGHUP, signal.SIG_DFL)
resource.setrlimit(resource.RLIMIT_FSIZE, (100, 100))
with writing_whole(pathlib.Path(sys.argv[1])) as partial:
    partial.write_text("x" * int(sys.argv[2]))
    signal.raise_signal(int(sys.argv[3]))
"""


def write_in_a_process(path, size, number):
    path.write_text("old")
    command = [sys.executable, "-B", "-c", WRITER, path, str(size), str(int(number))]
    result = subprocess.run(command, capture_output=True, text=True)
    assert [(file, file.read_text()) for file in path.parent.iterdir()] == [(path, "old")]
    return result


@pytest.mark.parametrize("number", [signal.SIGTERM, signal.SIGHUP])
def test_a_signal_still_ends_the_process_and_leaves_only_the_old_file(tmp_path, number):
    assert write_in_a_process(tmp_path / "out.csv", 10, number).returncode == -number


def test_a_write_with_no_room_names_its_file(tmp_path):
    result = write_in_a_process(tmp_path / "out.csv", 1000, signal.SIGTERM)
    assert f"Cannot write {tmp_path / 'out.csv'}: File too large." in result.stderr


def test_an_error_names_the_file_that_it_is_about(tmp_path):
    with pytest.raises(LatsumError, match=r"Cannot write .*absent/out.csv: No such file"):
        write_whole(tmp_path / "absent" / "out.csv", b"")
    with pytest.raises(FileNotFoundError, match=r"in.csv"), writing_whole(tmp_path / "out.csv"):
        (tmp_path / "in.csv").read_text()


def test_signal_handlers_are_left_as_they_were(tmp_path):
    before = list(map(signal.getsignal, [signal.SIGTERM, signal.SIGINT]))
    write_whole(tmp_path / "out.csv", b"new")
    assert list(map(signal.getsignal, [signal.SIGTERM, signal.SIGINT])) == before


def test_the_synced_file_is_open_for_writing_as_windows_needs(tmp_path, monkeypatch):
    (tmp_path / "out.csv").write_text("old")
    monkeypatch.setattr(os, "fsync", lambda descriptor: os.write(descriptor, b"O"))
    flush_to_disk(tmp_path / "out.csv")
    assert (tmp_path / "out.csv").read_text() == "Old"
