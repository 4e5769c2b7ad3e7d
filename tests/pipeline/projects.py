import hashlib
import os
import shutil
import subprocess
import sys
from contextlib import chdir
from pathlib import Path

from click.testing import CliRunner
from ruamel.yaml import YAML

from latsum.cli import main
from latsum.corpus.records import SPLITS
from latsum.pipeline.base.tables import write_rows
from latsum.pipeline.params import load_params
from latsum.pipeline.stages.corpus.download import DOCUMENTS
from latsum.pipeline.systems import SYSTEMS

ENVIRONMENT = Path(sys.prefix)
NO_SYSTEM = {system: [] for system in SYSTEMS}
EVERY_SYSTEM = {system: [1] for system in SYSTEMS}
WRITERS = ("abstract", "pointer_coverage", "abstract_rl", "abstract_ml_rl")
COMPARED = ("extract_cnn", "summarunner", "refresh", *WRITERS)
TRAINED = ("extractor", "compressor", "latent", "latent_tuned", "expect", *COMPARED)
# Without the systems whose stages work as another's do.
ALIKE = (
    "lead",
    "textrank",
    "latent_control",
    "latent_tuned",
    "extract_cnn",
    "summarunner",
    "abstract",
    "pointer_coverage",
    "abstract_ml_rl",
)
# And without BERTSUM, which needs an extra and an encoder.
EACH_KIND = EVERY_SYSTEM | {system: [] for system in (*ALIKE, "bertsum")}
FEW_EXAMPLES = {"epochs": 1, "training_documents": 16, "validation_documents": 4}
# Several shards, and as little work as still takes every path.
QUICK = {
    "download": {"shard_size": 25},
    "embeddings": {"epochs": 1},
    "score": {"engine": "fast"},
    **{section: {"epochs": 1} for section in TRAINED},
    **dict.fromkeys(("pointer", "abstract_ml"), FEW_EXAMPLES | {"max_target_words": 15}),
    **dict.fromkeys(WRITERS, FEW_EXAMPLES | {"max_words": 15}),
    # The references stand in for summaries made elsewhere.
    "outside": {"path": "data/sample/test.jsonl", "summary_column": "highlights"},
}


def digest(file):
    return hashlib.sha256(file.read_bytes()).hexdigest()


class Project:
    def __init__(self, folder, environment=ENVIRONMENT):
        self.folder, self.environment = folder, environment

    def set(self, **sections):
        yaml, file = YAML(), self.folder / "params.yaml"
        params = yaml.load(file)
        for section, values in sections.items():
            params.setdefault(section, {}).update(values)
        yaml.dump(params, file)

    def freeze(self, *titles):
        """`dvc freeze` cannot reach a stage that has seeds."""
        yaml, file = YAML(), self.folder / "dvc.yaml"
        document = yaml.load(file)
        for entry in map(document["stages"].get, titles):
            entry.get("do", entry)["frozen"] = True
        yaml.dump(document, file)

    def give_corpus(self, rows):
        """The same documents and references in every split, which `download` would not allow."""
        (self.folder / "data/download").mkdir()
        for split in SPLITS:
            table = [
                {"id": f"{split}{number}", "document": document, "references": references}
                for number, (document, references) in enumerate(rows)
            ]
            write_rows(self.folder / f"data/download/{split}.parquet", DOCUMENTS, table)
        self.freeze("download")

    @property
    def variables(self):
        """Those of a user with the environment active."""
        path = os.pathsep.join([str(self.environment / "bin"), os.environ["PATH"]])
        own = {} if self.environment == ENVIRONMENT else {"PYTHONPATH": ""}
        return {**os.environ, "PATH": path, **own}

    def call(self, *command, **options):
        return subprocess.run(
            command, cwd=self.folder, env=self.variables, capture_output=True, text=True, **options
        )

    def copy(self, folder):
        return Project(shutil.copytree(self.folder, folder, symlinks=True))

    def commit(self):
        for setting in (["user.name", "Test"], ["user.email", "test@example.com"]):
            self.call("git", "config", *setting)
        assert self.call("git", "add", ".").returncode == 0
        assert self.call("git", "commit", "--message", "Run").returncode == 0

    def outputs(self):
        """A hash of each file that the stages now switched on have made."""
        stages = load_params(self.folder / "params.yaml").active_stages()
        roots = [self.folder / out for stage in stages for out in stage.output_paths()]
        assert all(root.exists() for root in roots)
        return {
            str(file.relative_to(self.folder)): digest(file)
            for root in roots
            for file in [root, *root.rglob("*")]
            if file.is_file()
        }

    def dvc(self, *arguments):
        return self.call("python", "-m", "dvc", *arguments)

    def repro(self, *arguments):
        """The stages that ran, but for `code`, which always does."""
        result = self.dvc("repro", *arguments)
        assert result.returncode == 0, result.stdout + result.stderr
        lines = result.stdout.splitlines()
        ran = [line.split("'")[1] for line in lines if line.startswith("Running stage")]
        return [label for label in ran if label != "code"]

    def latsum(self, *arguments):
        """Run a command in this process, which is quicker. The project is the working folder."""
        return CliRunner().invoke(main, arguments, catch_exceptions=False)

    def run_all(self):
        """Every stage, without DVC, whose own work is most of a small run."""
        with chdir(self.folder):
            self.run(*(stage.label for stage in load_params().active_stages()))

    def run(self, *stages):
        for stage in stages:
            result = self.latsum("run", stage)
            assert result.exit_code == 0, result.output
