import shutil

import pytest

from latsum.pipeline.project import create_project
from tests.pipeline.projects import Project


@pytest.fixture(scope="session")
def new_project(tmp_path_factory):
    def make():
        folder = tmp_path_factory.mktemp("project") / "my runs é"
        create_project(folder, preset=None)
        return Project(folder)

    return make


@pytest.fixture(scope="session")
def _untouched(new_project):
    return new_project().folder


@pytest.fixture
def project(_untouched, tmp_path, monkeypatch):
    """A project in which nothing has run, as the working folder."""
    folder = shutil.copytree(_untouched, tmp_path / "my runs é", symlinks=True)
    monkeypatch.chdir(folder)
    return Project(folder)
