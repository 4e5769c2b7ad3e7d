"""latsum as users have it: installed outside the checkout, and then upgraded under a project."""

import ast
import json
import shlex
import shutil
import sys
import tomllib
import zipfile
from importlib.metadata import packages_distributions
from pathlib import Path

import pytest
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

from latsum.pipeline.systems import SYSTEMS
from tests.pipeline.environments import (
    ROOT,
    build_wheel,
    call,
    git_url,
    install,
    site_packages,
    source_files,
)
from tests.pipeline.projects import EACH_KIND, QUICK, Project

TEXT = (
    "The pump failed on Monday. Crews found a cracked seal. Water reached the lower hall. "
    "A new seal arrived on Tuesday. The plant reopened on Friday."
)
SCRIPT_SCORES = "summary,reference\nThe children went home.,The child goes home.\n"


def add_own_packages(folder):
    for name in ("models", "pipeline"):
        (folder / name).mkdir(parents=True)
        (folder / name / "__init__.py").write_text("raise ImportError('a package of the user')")


def make_project(folder, environment):
    add_own_packages(folder)
    project = Project(folder / "my runs é", environment)
    call(environment / "bin/latsum", "init", project.folder.name, cwd=folder)
    add_own_packages(project.folder)
    (project.folder / "my text é.txt").write_text(TEXT)
    return project


def latsum(project, *arguments):
    result = project.call("latsum", *arguments)
    assert result.returncode == 0, result.stderr
    return result


def check_commands(project):
    where = project.call("python", "-c", "import latsum.models as m; print(m.__file__)").stdout
    assert Path(where).is_relative_to(project.environment)

    command = shlex.split(latsum(project, "results").stderr.splitlines()[-1])
    assert command[:3] == ["latsum", "summarize", "FILE"]
    for options in (command[3:], []):  # the best system, and the shipped model
        summary = latsum(project, "summarize", "my text é.txt", *options).stdout.splitlines()
        assert summary
        assert all(sentence in TEXT for sentence in summary)

    (project.folder / "pairs.csv").write_text(SCRIPT_SCORES)
    scores = latsum(project, "score", "pairs.csv", "--engine", "perl", "--format", "json").stdout
    assert json.loads(scores)["rouge2"]["f"] == 100


@pytest.fixture(scope="module")
def wheel(tmp_path_factory):
    return build_wheel(tmp_path_factory.mktemp("wheel"))


@pytest.fixture(scope="module")
def installed(wheel, tmp_path_factory):
    """A small finished project. Each test leaves it up to date."""
    folder = tmp_path_factory.mktemp("installed")
    install(folder / "environment", wheel, borrow_dependencies=True)
    project = make_project(folder, folder / "environment")
    project.set(runs={system: [] for system in SYSTEMS} | {"lexrank": [1]})
    assert project.repro()[-1] == "report"
    return project


def upgrade(project, file, old, new):
    source = site_packages(project.environment) / "latsum" / file
    assert old in source.read_text()
    source.write_text(source.read_text().replace(old, new, 1))


def stops_until_a_sync(project):
    result = project.dvc("repro")
    assert result.returncode != 0
    assert "latsum sync" in result.stderr
    assert project.call("python", "-m", "latsum", "sync").returncode == 0


def test_the_wheel_holds_every_file_of_the_package_and_no_other_package(wheel):
    held = {Path(name) for name in zipfile.ZipFile(wheel).namelist() if ".dist-info/" not in name}
    places = {"latsum": "", "models": "latsum", "pipeline": "latsum"}
    files = [file for file in source_files() if not (ROOT / file).is_symlink()]
    expected = {places[file.parts[0]] / file for file in files if file.parts[0] in places}
    sample = (file.name for file in files if file.parent == Path("data/sample"))
    assert held == expected | {
        Path("latsum/pipeline/project/template/sample", name) for name in sample
    }


def test_every_import_is_a_declared_dependency(wheel):
    imported = set()
    with zipfile.ZipFile(wheel) as archive:
        sources = [archive.read(name) for name in archive.namelist() if name.endswith(".py")]
    for node in (node for source in sources for node in ast.walk(ast.parse(source))):
        if isinstance(node, ast.Import):
            imported.update(alias.name.partition(".")[0] for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            imported.add(node.module.partition(".")[0])
    project = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
    extras = (
        project["optional-dependencies"][each] for each in ("bertscore", "entailment", "bertsum")
    )
    listed = [*project["dependencies"], *(line for lines in extras for line in lines)]
    declared = {canonicalize_name(Requirement(line).name) for line in listed}
    provided = {
        module
        for module, distributions in packages_distributions().items()
        if declared.intersection(map(canonicalize_name, distributions))
    }
    assert imported - provided - sys.stdlib_module_names == {"latsum"}


def test_the_commands_work_from_the_wheel(installed):
    check_commands(installed)


def test_an_upgrade_reruns_the_stages_whose_code_changed_and_no_others(installed):
    upgrade(installed, "pipeline/base/tables.py", '"""', '# A comment.\n"""Edited. ')
    for file in ("models/paper/latent.py", "models/extractive/centrality.py"):
        upgrade(installed, file, "\n\n\n", "\n\nADDED = 1\n\n\n")
    refusal = installed.call("latsum", "results").stderr
    assert "predict_lexrank@1 is stale: its code has changed, in models/extractive/" in refusal
    assert installed.repro() == ["predict_lexrank@1"]


def test_a_new_param_stops_the_run_until_a_sync_adds_it(installed):
    report = "pipeline/stages/evaluation/report.py"
    upgrade(installed, report, "    split:", "    digits: int = 2\n    split:")
    stops_until_a_sync(installed)
    assert "  digits: 2\n" in (installed.folder / "params.yaml").read_text()
    assert installed.repro() == ["report"]


@pytest.mark.slow
def test_a_change_to_the_graph_alone_is_not_missed(installed):
    swap = (
        '"lexrank", ("summaries.centrality:PredictCentral',
        '"lexrank", ("summaries.baselines:PredictLead3',
    )
    upgrade(installed, "pipeline/systems.py", *swap)
    assert installed.repro() == ["predict_lexrank@1", "score_lexrank@1", "report"]
    upgrade(installed, "pipeline/systems.py", *reversed(swap))
    assert installed.repro() == ["report"]


@pytest.mark.slow
def test_a_second_environment_reruns_only_what_differs_in_it(installed, tmp_path):
    second = shutil.copytree(installed.environment, tmp_path / "second", symlinks=True)
    project = Project(installed.copy(tmp_path / "project").folder, second)
    assert project.repro() == []

    (site_packages(second) / "py3langid-99.dist-info").mkdir()
    (site_packages(second) / "py3langid-99.dist-info/METADATA").write_text(
        "Name: py3langid\nVersion: 99"
    )
    upgrade(project, "rouge/bootstrap.py", "\n\n\n", "\n\nADDED = 1\n\n\n")
    assert "and is now 99" in project.call("python", "-m", "latsum", "check").stdout
    ran = project.repro()
    assert {"tokenize", "score_lexrank@1"} <= set(ran)
    assert not {"download", "predict_lexrank@1"} & set(ran)


@pytest.mark.slow
@pytest.mark.parametrize("build", [build_wheel, git_url])
def test_a_full_install_runs_the_sample(build, tmp_path):
    install(tmp_path / "environment", build(tmp_path), borrow_dependencies=False)
    project = make_project(tmp_path / "work", tmp_path / "environment")
    project.set(runs=EACH_KIND, **QUICK | {"score": {"engine": "perl"}})
    assert project.repro()[-1] == "report"
    check_commands(project)
