import gzip
import os
import subprocess
import sys
import tracemalloc
import zipfile

import fasttext
import numpy as np
import pytest

from latsum.errors import LatsumError
from latsum.text.vectors import read_vectors

ROWS = "The 1 1 1 \nthe 2 2 2 \nParis 3 -3 3e-2 \nPARIS 4 4 4 \na\xa0b 5 5 5 \nc\u2028d 6 6 6 \n"
VEC = "7 3\n" + ROWS + "\xa0 7 7 7 \n"
WORDS = ["paris", "absent", "the", "a\xa0b", "c\u2028d", "\xa0", "a"]
EXPECTED = [[3, -3, 0.03], [0] * 3, [2] * 3, [5] * 3, [6] * 3, [7] * 3, [0] * 3]


def save(folder, name, content):
    data = content.encode() if isinstance(content, str) else content
    path = folder / name
    if name.endswith(".zip"):
        with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
            archive.writestr("README.txt", "Vectors.")
            archive.writestr("__MACOSX/._words.vec", "junk")
            archive.writestr("words.vec", data)
    else:
        path.write_bytes(gzip.compress(data) if name.endswith(".gz") else data)
    return path


@pytest.mark.parametrize("name", ["w.vec", "w.vec.gz", "w.vec.zip"])
@pytest.mark.parametrize(
    "content",
    [
        VEC,
        "\ufeff" + VEC.replace("\n", "\r\n"),
        VEC.replace(" \n", "\n\n").rstrip(),
        VEC.removeprefix("7 3\n"),
        VEC.encode() + b"caf\xc3 8 8 8 \n",
    ],
    ids=["clean", "bom-crlf", "blank-lines", "no-header", "cut-character"],
)
def test_every_form_gives_the_same_vectors(tmp_path, name, content):
    vectors, found = read_vectors(save(tmp_path, name, content), WORDS, 3)
    assert vectors.dtype == np.float32
    assert np.array_equal(vectors, np.array(EXPECTED, dtype=np.float32))
    assert found.tolist() == [True, False, True, True, True, True, False]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("1 2\nthe 1 1\n", "size 2, but the dimension is set to 3"),
        ("the 1 1 1 1\n", "size 4, but the dimension is set to 3"),
        ("9 3\n" + ROWS, "has 6 vectors, but its header says 9"),
        ("2 3\nthe 1 1 1\nunwanted 1 1", "Line 3 .* 2 values, not 3"),
        ("1 3\nthe 1 x 1\n", "Line 2 .* not a number"),
        ("1 3\nthe 1 nan 1\n", "Line 2 .* not finite"),
        ("<!DOCTYPE html>\n<p>Not found</p>", "not a .vec file"),
        ("", "not a .vec file"),
        (gzip.compress(VEC.encode(), mtime=0), "must end in .gz"),
    ],
)
def test_faults_are_named(tmp_path, content, message):
    with pytest.raises(LatsumError, match=message) as error:
        read_vectors(save(tmp_path, "bad.vec", content), WORDS, 3)
    assert "bad.vec" in str(error.value)


@pytest.mark.parametrize("name", ["w.vec.gz", "w.vec.zip"])
@pytest.mark.parametrize("damage", [lambda data: data[:-30], lambda data: b"<html>"])
def test_damaged_archives(tmp_path, name, damage):
    path = save(tmp_path, name, VEC)
    path.write_bytes(damage(path.read_bytes()))
    with pytest.raises(LatsumError, match=f"Cannot read .*{name}"):
        read_vectors(path, WORDS, 3)


@pytest.mark.parametrize("name", ["gone.vec", "gone.zip", "gone.bin"])
def test_missing_file(tmp_path, name):
    with pytest.raises(LatsumError, match=f"{name}.*No such file"):
        read_vectors(tmp_path / name, WORDS, 3)


def test_zip_with_two_vector_files(tmp_path):
    path = save(tmp_path, "w.zip", VEC)
    with zipfile.ZipFile(path, "a") as archive:
        archive.writestr("other.vec", VEC)
    with pytest.raises(LatsumError, match=r"one \.vec file.*other\.vec"):
        read_vectors(path, WORDS, 3)


@pytest.mark.parametrize("name", ["w.vec", "w.vec.gz", "w.vec.zip"])
def test_only_wanted_words_stay_in_memory(tmp_path, name):
    text = "".join(f"w{i}{' 0.12345' * 300}\n" for i in range(2000))
    path = save(tmp_path, name, text)
    tracemalloc.start()
    _, found = read_vectors(path, ["w1999"], 300)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert found.all()
    assert peak < len(text) / 10


@pytest.fixture(scope="module")
def model_file(tmp_path_factory):
    folder = tmp_path_factory.mktemp("model")
    (folder / "text").write_text("The The the Paris Paris PARIS pump\n" * 50)
    script = (
        "import fasttext; fasttext.train_unsupervised('text', dim=3, bucket=2000, thread=12,"
        "epoch=1, verbose=0).save_model('model.bin')"
    )
    environment = {**os.environ, "MALLOC_PERTURB_": "255"}
    subprocess.run([sys.executable, "-c", script], cwd=folder, env=environment, check=True)
    return folder / "model.bin"


def test_model_gives_exact_then_cased_then_subword_vectors(model_file):
    vectors, found = read_vectors(model_file, ["the", "paris", "pumps"], 3)
    model = fasttext.load_model(str(model_file))
    assert np.array_equal(vectors, [model[word] for word in ("the", "Paris", "pumps")])
    assert found.all()
    with pytest.raises(LatsumError, match="size 3, but the dimension is set to 5"):
        read_vectors(model_file, ["the"], 5)


@pytest.mark.parametrize(
    ("size", "message"),
    [(0, "not a fastText model"), *((size, "cut short") for size in (50, 110, 5000, -1))],
)
def test_cut_model(model_file, tmp_path, size, message):
    with pytest.raises(LatsumError, match=message):
        read_vectors(save(tmp_path, "cut.bin", model_file.read_bytes()[:size]), ["the"], 3)
