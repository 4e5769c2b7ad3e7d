"""`latsum init`: make a project."""

import os
import shutil
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from latsum.errors import LatsumError
from latsum.pipeline.params import PARAMS_FILE
from latsum.pipeline.project.data_options import DataOptions
from latsum.pipeline.project.data_plan import DataPlan, plan_for_data
from latsum.pipeline.project.fitting import PAPER_SYSTEMS_OFF
from latsum.pipeline.project.params_file import Overlay, apply_overlay, new_params_text
from latsum.pipeline.project.presets import apply_preset, read_preset
from latsum.pipeline.project.sync import sync_project

TEMPLATE = Path(__file__).parent / "template"


def create_project(folder: Path, preset: str | None, data: DataOptions | None = None) -> None:
    """With no data, the project is on the sample. After a failure, nothing of it is left."""
    if preset:
        read_preset(preset)
    if folder.exists() and any(folder.iterdir()):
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
        _call(["git", "init", "--quiet"], folder)
        _call([sys.executable, "-m", "dvc", "init", "--quiet"], folder)
        shutil.copyfile(TEMPLATE / "dvc-config", folder / ".dvc/config")
        shutil.copyfile(TEMPLATE / "dvcignore", folder / ".dvcignore")
        sync_project(folder)


def _copy_template(folder: Path, *, with_sample: bool) -> None:
    for name in ("models", "vectors"):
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
    for link, target in plan.links.items():
        (folder / link).parent.mkdir(exist_ok=True)
        (folder / link).symlink_to(target)


@contextmanager
def _undone_on_failure(folder: Path) -> Iterator[None]:
    """The folder is new or empty, so all that it then holds is ours."""
    folder = folder.resolve()
    made = [path for path in (folder, *folder.parents) if not path.exists()]
    folder.mkdir(parents=True, exist_ok=True)
    try:
        yield
    except BaseException:
        for path in folder.iterdir():
            if path.is_dir() and not path.is_symlink():
                shutil.rmtree(path)
            else:
                path.unlink()
        for path in made:
            path.rmdir()
        raise


def _call(command: list[str], folder: Path) -> None:
    # DVC would report its own `init`, before there is a config that says not to.
    quiet = {**os.environ, "DVC_NO_ANALYTICS": "1"}
    result = subprocess.run(command, cwd=folder, env=quiet, capture_output=True, text=True)
    if result.returncode:
        raise LatsumError(f"`{' '.join(command)}` failed in {folder}: {result.stderr.strip()}")
