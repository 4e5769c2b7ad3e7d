import logging
from pathlib import Path

import pytest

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
