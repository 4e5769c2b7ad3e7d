import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from click.testing import CliRunner
from ruamel.yaml import YAML

from latsum.cli import main
from latsum.pipeline.project import create_project


class Project:
    def __init__(self, folder):
        self.folder = folder

    def set(self, **sections):
        yaml, file = YAML(), self.folder / "params.yaml"
        params = yaml.load(file)
        for section, values in sections.items():
            params.setdefault(section, {}).update(values)
        yaml.dump(params, file)

    def dvc(self, *arguments):
        """Run DVC as a user with the environment active does."""
        path = os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]])
        return subprocess.run(
            [sys.executable, "-m", "dvc", *arguments],
            cwd=self.folder,
            env={**os.environ, "PATH": path},
            capture_output=True,
            text=True,
        )

    def repro(self, *arguments):
        """The stages that ran."""
        result = self.dvc("repro", *arguments)
        assert result.returncode == 0, result.stdout + result.stderr
        lines = result.stdout.splitlines()
        return [line.split("'")[1] for line in lines if line.startswith("Running stage")]

    def latsum(self, *arguments):
        """Run a command in this process, which is quicker. The project is the working folder."""
        return CliRunner().invoke(main, arguments, catch_exceptions=False)

    def run(self, *stages):
        for stage in stages:
            result = self.latsum("run", stage)
            assert result.exit_code == 0, result.output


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
