import json

import pytest

from latsum.errors import LatsumError
from latsum.models.nn.batches import Documents
from latsum.models.paper.compress import Compressor
from latsum.models.paper.extract import Extractor


@pytest.fixture
def saved(make_extractor, tmp_path):
    model = make_extractor(dropout=0.5)
    model.save(tmp_path)
    return model.eval()


def test_a_folder_gives_back_the_same_model(saved, tmp_path):
    def scores(model):
        documents = Documents(model.vocabulary, 11, [["a key zebra", "b"]])
        return model.probabilities(documents)[0].tolist()

    assert scores(Extractor.load(tmp_path)) == scores(saved)
    assert {file.suffix for file in tmp_path.iterdir()} == {".json", ".safetensors"}


def test_a_later_format_is_refused(saved, tmp_path):
    description = json.loads((tmp_path / "model.json").read_text())
    (tmp_path / "model.json").write_text(json.dumps(description | {"format_version": 2}))
    with pytest.raises(LatsumError, match="later latsum"):
        Extractor.load(tmp_path)


def test_another_kind_of_model_is_refused(saved, tmp_path):
    with pytest.raises(LatsumError, match="kind extractor, not compressor"):
        Compressor.load(tmp_path)


@pytest.mark.parametrize("name", ["model.json", "vocabulary.json", "model.safetensors"])
def test_a_cut_file_is_reported(saved, tmp_path, name):
    (tmp_path / name).write_bytes((tmp_path / name).read_bytes()[:-9])
    with pytest.raises(LatsumError, match="is damaged"):
        Extractor.load(tmp_path)
