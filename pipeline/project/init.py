"""`latsum init`: make a project."""

import logging
import os
import shutil
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from latsum.errors import LatsumError
from latsum.pipeline.base.scratch import remove
from latsum.pipeline.params import PARAMS_FILE
from latsum.pipeline.project.corpus_copy import CORPUS_FOLDER, take_copy
from latsum.pipeline.project.data_options import DataOptions
from latsum.pipeline.project.data_plan import DataPlan, plan_for_data
from latsum.pipeline.project.fitting import PAPER_SYSTEMS_OFF
from latsum.pipeline.project.params_file import Overlay, apply_overlay, new_params_text
from latsum.pipeline.project.presets import apply_preset, read_preset
from latsum.pipeline.project.sync import sync_project

logger = logging.getLogger(__name__)

TEMPLATE = Path(__file__).parent / "template"
_DVC_SETTINGS = {".dvc/config": "dvc-config", ".dvcignore": "dvcignore"}


def create_project(folder: Path, preset: str | None, data: DataOptions | None = None) -> None:
    """With no data, the project is on the sample. After a failure, nothing of it is left."""
    if preset:
        read_preset(preset)
    if folder.exists() and any(path.name != ".git" for path in folder.iterdir()):
        raise LatsumError(f"{folder} is not empty. Name a new or empty folder.")
    if not shutil.which("git"):
        raise LatsumError("A project needs `git`, which is not on the PATH.")
    plan = plan_for_data(data, folder) if data else None

    with _undone_on_failure(folder):
        _copy_template(folder, with_sample=plan is None)
        if plan:
            _fit_to_data(folder, plan, preset)
        elif preset:
            apply_preset(preset, folder / PARAMS_FILE)
        _start_git_and_dvc(folder)
        if plan:
            take_copy(plan.original, folder)
        sync_project(folder)
    if plan:
        logger.info(
            "DVC holds a copy of %s in %s. `dvc push` will carry it, with all its columns%s.\n"
            "Go on editing your own: `dvc repro` copies it again when it changes.",
            plan.original,
            folder / CORPUS_FOLDER,
            " and the files that it names" if data and data.file_column else "",
        )


def _start_git_and_dvc(folder: Path) -> None:
    # This answers 1 only within a repository that would track the project.
    if _run(["git", "check-ignore", "--quiet", ".dvc/config"], folder).returncode != 1:
        _call(["git", "init", "--quiet"], folder)
    place = [] if (folder / ".git").exists() else ["--subdir"]
    _call([sys.executable, "-m", "dvc", "init", "--quiet", *place], folder)
    for name, template in _DVC_SETTINGS.items():
        shutil.copyfile(TEMPLATE / template, folder / name)
    # DVC has staged its own, so a plain `git commit` would leave analytics on in every clone.
    _call(["git", "add", "--force", *_DVC_SETTINGS], folder)


def _copy_template(folder: Path, *, with_sample: bool) -> None:
    for name in ("measures", "models", "vectors"):
        (folder / "data" / name).mkdir(parents=True)
        # DVC needs a stage's inputs to exist, and git keeps no empty folder.
        (folder / "data" / name / ".gitkeep").touch()
    if with_sample:
        (folder / "data/sample").mkdir()
        for file in (TEMPLATE / "sample").iterdir():
            shutil.copyfile(file, folder / "data/sample" / file.name)
    readme = "README.md" if with_sample else "README-data.md"
    shutil.copyfile(TEMPLATE / readme, folder / "README.md")
    (folder / PARAMS_FILE).write_text(new_params_text(), encoding="utf-8")
    shutil.copyfile(TEMPLATE / "gitignore", folder / ".gitignore")


def _fit_to_data(folder: Path, plan: DataPlan, preset: str | None) -> None:
    # The presets size the paper's systems, so to name one is to ask for those.
    chosen = read_preset(preset) if preset else PAPER_SYSTEMS_OFF
    overlay: Overlay = {}
    for layer in (plan.fitted, chosen, plan.reading):
        for section, values in layer.items():
            overlay.setdefault(section, {}).update(values)
    apply_overlay(overlay, folder / PARAMS_FILE)


@contextmanager
def _undone_on_failure(folder: Path) -> Iterator[None]:
    """The folder is new or empty, so all that it then holds is ours, but for a `.git` it had."""
    folder = folder.resolve()
    made = [path for path in (folder, *folder.parents) if not path.exists()]
    folder.mkdir(parents=True, exist_ok=True)
    before = set(folder.iterdir())
    try:
        yield
    except BaseException:
        _run(["git", "reset", "--quiet", "--", ".dvc", ".dvcignore"], folder)
        for path in set(folder.iterdir()) - before:
            remove(path)
        for path in made:
            path.rmdir()
        raise


def _run(command: list[str], folder: Path) -> subprocess.CompletedProcess[str]:
    # DVC would report its own `init`, before there is a config that says not to.
    quiet = {**os.environ, "DVC_NO_ANALYTICS": "1"}
    return subprocess.run(command, cwd=folder, env=quiet, capture_output=True, text=True)


def _call(command: list[str], folder: Path) -> None:
    if (result := _run(command, folder)).returncode:
        raise LatsumError(f"`{' '.join(command)}` failed in {folder}: {result.stderr.strip()}")
