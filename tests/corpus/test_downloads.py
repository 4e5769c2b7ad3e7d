"""The real download code, against a server on the loopback interface."""

import hashlib
import io
import threading
import zipfile
from http.server import BaseHTTPRequestHandler, HTTPServer
from types import SimpleNamespace

import pooch
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from latsum.corpus import cnn_dailymail
from latsum.corpus.cnn_dailymail import PublishedSplit, cnn_dailymail_source
from latsum.corpus.downloads import fetch
from latsum.corpus.records import Record
from latsum.corpus.sources import Draw, read_corpus
from latsum.errors import LatsumError

FOLDER = "/datasets/abisee/cnn_dailymail/resolve/96df5e686bee6baa90b8bee7c28b81fa3fa6223d/3.0.0/"
SHARD = "train-00001-of-00003.parquet"
TEST = "test-00000-of-00001.parquet"


def read_cnn_dailymail():
    return read_corpus(cnn_dailymail_source(), Draw(0.4, 0.4, seed=1))


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.asked.append(self.path)
        body = self.server.files.get(self.path)
        faults = self.server.faults.get(self.path)
        fault = faults.pop() if faults else None
        if body is None or fault == "missing":
            self.send_error(404)
            return
        if fault == "page":
            body = b"\n<!DOCTYPE html><html><body>Sign in</body></html>"
        self.send_response(200)
        if fault != "cut, no length":
            self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body[: len(body) // 2] if fault in ("cut", "cut, no length") else body)

    def log_message(self, *args):
        pass


@pytest.fixture
def server(monkeypatch, tmp_path):
    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        server.files, server.faults, server.asked = {}, {}, []
        server.url = f"http://127.0.0.1:{server.server_port}"
        monkeypatch.setenv("HF_ENDPOINT", server.url + "/")
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        monkeypatch.setattr(pooch, "os_cache", lambda name: tmp_path)
        monkeypatch.setattr(pooch.core, "time", SimpleNamespace(sleep=lambda seconds: None))
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield server
        server.shutdown()


def shard(name, rows=2, summary_column="highlights"):
    columns = {"article": ["The pump failed."] * rows, summary_column: ["Pump fails ."] * rows}
    buffer = io.BytesIO()
    pq.write_table(pa.table(columns | {"id": [f"{name}/{i}" for i in range(rows)]}), buffer)
    return buffer.getvalue()


@pytest.fixture
def hub(server, monkeypatch):
    """The real file names with two made-up rows each, and checksums where the real ones have."""
    published = {}
    for split, real in cnn_dailymail.PUBLISHED.items():
        server.files |= {FOLDER + name: shard(name) for name in real.checksums}
        checksums = {
            name: known and hashlib.sha256(server.files[FOLDER + name]).hexdigest()
            for name, known in real.checksums.items()
        }
        published[split] = PublishedSplit(2 * len(checksums), checksums)
    monkeypatch.setattr(cnn_dailymail, "PUBLISHED", published)
    return server


def test_the_corpus_is_downloaded_once(hub):
    rows = list(read_cnn_dailymail())
    assert [row.split for row in rows] == ["train"] * 6 + ["validation"] * 2 + ["test"] * 2
    assert rows[2] == Record("train", f"{SHARD}/0", "The pump failed.", ["Pump fails ."])
    assert list(read_cnn_dailymail()) == rows
    assert hub.asked == list(hub.files)


@pytest.mark.parametrize("name", [SHARD, TEST])
@pytest.mark.parametrize("fault", ["page", "cut", "cut, no length", "missing"])
def test_a_failed_download_is_named_and_not_kept(hub, tmp_path, name, fault):
    hub.faults[FOLDER + name] = [fault] * 3
    with pytest.raises(LatsumError, match=f"Could not download {name}"):
        read_cnn_dailymail()
    assert all(path.suffix == ".parquet" and name not in path.name for path in tmp_path.iterdir())
    assert len(list(read_cnn_dailymail())) == 10


@pytest.mark.parametrize(
    ("name", "change", "message"),
    [
        (SHARD, {"rows": 3}, "7 rows where 6"),
        (SHARD, {"summary_column": "other"}, "no column highlights"),
        (TEST, {"name": "other ids"}, "SHA256"),
    ],
)
def test_other_content_is_refused(hub, tmp_path, name, change, message):
    hub.files[FOLDER + name] = shard(**{"name": name} | change)
    with pytest.raises(LatsumError, match=f"{name}.*{message}"):
        read_cnn_dailymail()
    assert not list(tmp_path.glob(f"*{name}"))
    hub.files[FOLDER + name] = shard(name)
    assert len(list(read_cnn_dailymail())) == 10


def test_passing_faults_are_retried(hub):
    hub.faults[FOLDER + SHARD] = ["cut", "page"]
    assert len(list(read_cnn_dailymail())) == 10
    assert hub.asked.count(FOLDER + SHARD) == 3


@pytest.mark.parametrize("fault", ["page", "cut, no length"])
def test_a_zip_with_no_checksum_is_checked_and_keeps_its_suffixes(server, tmp_path, fault):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        archive.writestr("words.vec", "1 2\npump 0.5 0.25 \n")
    address = "/words.vec.zip?download=1"
    server.files[address], server.faults[address] = buffer.getvalue(), [fault] * 3
    cache = tmp_path / "my cache é"
    with pytest.raises(LatsumError, match=r"words.vec.zip.*the server sent"):
        fetch(server.url + address, sha256=None, cache=cache)
    assert not list(cache.iterdir())
    path = fetch(server.url + address, sha256=None, cache=cache)
    assert (path.parent, path.suffixes) == (cache, [".vec", ".zip"])
    assert path.read_bytes() == buffer.getvalue()


def test_two_urls_with_one_file_name_do_not_share_a_copy(server):
    server.files = {"/a/words.vec": b"first", "/b/words.vec": b"second"}
    paths = [fetch(server.url + address, sha256=None) for address in server.files]
    assert [path.read_bytes() for path in paths] == [b"first", b"second"]
