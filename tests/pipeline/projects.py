import os
import subprocess
import sys
from pathlib import Path

from click.testing import CliRunner
from ruamel.yaml import YAML

from latsum.cli import main

ENVIRONMENT = Path(sys.prefix)


class Project:
    def __init__(self, folder, environment=ENVIRONMENT):
        self.folder, self.environment = folder, environment

    def set(self, **sections):
        yaml, file = YAML(), self.folder / "params.yaml"
        params = yaml.load(file)
        for section, values in sections.items():
            params.setdefault(section, {}).update(values)
        yaml.dump(params, file)

    def call(self, *command):
        """Run a command as a user with the environment active does."""
        path = os.pathsep.join([str(self.environment / "bin"), os.environ["PATH"]])
        variables = {**os.environ, "PATH": path}
        return subprocess.run(
            command, cwd=self.folder, env=variables, capture_output=True, text=True
        )

    def dvc(self, *arguments):
        return self.call("python", "-m", "dvc", *arguments)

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
