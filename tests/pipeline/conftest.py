import pytest

from latsum.pipeline.project.init import create_project
from tests.pipeline.processes import Process
from tests.pipeline.projects import Project


@pytest.fixture(scope="session")
def new_project(tmp_path_factory):
    def make():
        folder = tmp_path_factory.mktemp("project") / "my runs é"
        create_project(folder, preset=None)
        return Project(folder)

    return make


@pytest.fixture(scope="session")
def untouched(new_project):
    return new_project()


@pytest.fixture
def project(untouched, tmp_path, monkeypatch):
    """A project in which nothing has run, as the working folder."""
    project = untouched.copy(tmp_path / "my runs é")
    monkeypatch.chdir(project.folder)
    return project


@pytest.fixture
def start(tmp_path):
    """Starts `python -m ...` in a project. All that it started ends with the test."""
    started = []

    def start(project, *arguments):
        started.append(Process(project, arguments, tmp_path / f"process-{len(started)}.log"))
        return started[-1]

    yield start
    for process in started:
        process.kill()
