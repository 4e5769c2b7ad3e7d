import logging
from pathlib import Path

import pytest
from click.testing import CliRunner

ROOT = Path(__file__).resolve().parent.parent


@pytest.fixture(scope="session")
def cnndm():
    """The folder of real CNN/DailyMail files, which is no part of the repository."""
    folder = ROOT.parent / "shared" / "data" / "cnndm"
    if not folder.is_dir():
        pytest.skip(f"needs the CNN/DailyMail files in {folder}")
    return folder


@pytest.fixture(autouse=True)
def _fresh_logger():
    """Undo the command line's logging set-up, which would hide messages from `caplog`."""
    yield
    logger = logging.getLogger("latsum")
    logger.handlers = []
    logger.propagate = True


@pytest.fixture
def in_an_awkward_folder(tmp_path, monkeypatch):
    (tmp_path / "my runs é").mkdir()
    monkeypatch.chdir(tmp_path / "my runs é")


@pytest.fixture(scope="session")
def save_extractor(tmp_path_factory):
    """Saves an untrained EXTRACT, whose scores are arbitrary but fixed."""

    def save(**changes):
        import torch

        from latsum.models.paper.extract import Extractor
        from latsum.models.paper.settings import ExtractorSettings
        from latsum.text.vocabulary import SPECIAL_WORDS, Vocabulary

        torch.manual_seed(0)
        settings = {"embedding_size": 5, "hidden_size": 7, "max_words": 11, "init_scale": 3.0}
        settings |= {"dropout": 0.0, "word_dropout": 0.0, "feedback": "marginal"}
        vocabulary = Vocabulary([*SPECIAL_WORDS, "the", "pump", "seal", "on", "a", "plant", "."])
        folder = tmp_path_factory.mktemp("extract")
        Extractor(vocabulary, ExtractorSettings(**settings | changes)).save(folder)
        return folder

    return save


@pytest.fixture(scope="session", params=["lead3", "lexrank", "textrank", "extract", "shipped"])
def model_name(request, save_extractor):
    return str(save_extractor()) if request.param == "extract" else request.param


@pytest.fixture
def summarize(in_an_awkward_folder):
    """Runs `latsum summarize`, with lead3 unless the arguments name a model."""
    from latsum.cli import main

    def run(*arguments, stdin=None, status=0):
        arguments = ["summarize", "--model", "lead3", *map(str, arguments)]
        result = CliRunner().invoke(main, arguments, input=stdin, catch_exceptions=False)
        assert result.exit_code == status, result.output
        return result

    return run
