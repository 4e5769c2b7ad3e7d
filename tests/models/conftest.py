import pytest
import torch

from latsum.models.nn import training
from latsum.models.nn.devices import Precision, prepare_device
from latsum.models.paper.compress import Compressor
from latsum.models.paper.extract import Extractor
from latsum.models.paper.settings import CompressorSettings, ExtractorSettings
from latsum.models.settings import Schedule
from latsum.text.vocabulary import SPECIAL_WORDS, Vocabulary


@pytest.fixture(autouse=True)
def _seeded_on_one_thread():
    prepare_device("cpu", threads=1)
    torch.manual_seed(0)


@pytest.fixture(params=["cpu", "cuda", "cpu bfloat16"])
def device(request, monkeypatch):
    """The last trains in a GPU's mixed precision, as nearly as a CPU can."""
    name, _, half = request.param.partition(" ")
    if name == "cuda" and not torch.cuda.is_available():
        pytest.skip("needs a GPU")
    if half:
        monkeypatch.setattr(training, "precision_for", lambda on: Precision(on, torch.bfloat16))
        # oneDNN has a 16-bit LSTM only on some processors.
        monkeypatch.setattr(torch.backends.mkldnn, "enabled", False)
    return torch.device(name)


@pytest.fixture
def vocabulary():
    return Vocabulary([*SPECIAL_WORDS, *"abcdefgh", "key"])


@pytest.fixture
def make_extractor(vocabulary):
    def make(**changes):
        settings = {"embedding_size": 5, "hidden_size": 7, "max_words": 11}
        settings |= {"dropout": 0.0, "word_dropout": 0.0, "feedback": "marginal"}
        return Extractor(vocabulary, ExtractorSettings(**settings | changes))

    return make


@pytest.fixture
def make_compressor(vocabulary):
    def make(**changes):
        settings = {"embedding_size": 5, "hidden_size": 7, "output_words": 3, "copying": True}
        settings |= {"max_source_words": 11, "max_target_words": 6, "dropout": 0.0}
        settings |= {"keeps_place": True}
        return Compressor(vocabulary, CompressorSettings(**settings | changes)).eval()

    return make


@pytest.fixture
def make_schedule():
    def make(**changes):
        settings = {"epochs": 1, "batch_size": 16, "optimizer": "adam", "lr": 0.02}
        settings |= {"clip_norm": 5.0, "validations_per_epoch": 1, "train_embeddings": True}
        return Schedule(**settings | changes, threads=1)

    return make
