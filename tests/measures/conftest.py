import pytest

from tests.measures.tiny_models import save_tiny_model


@pytest.fixture(scope="session")
def encoder(tmp_path_factory):
    return save_tiny_model(tmp_path_factory.mktemp("encoder"))


@pytest.fixture(scope="session")
def classifier(tmp_path_factory):
    labels = ["neutral", "ENTAILMENT", "contradiction"]
    return save_tiny_model(tmp_path_factory.mktemp("classifier"), labels=labels)
