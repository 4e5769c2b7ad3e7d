"""Make a project, and keep its `dvc.yaml` in step with the code."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

from latsum.errors import LatsumError
from latsum.pipeline.code import PACKAGE
from latsum.pipeline.dvc_file import PACKAGE_LINK, render_dvc_file
from latsum.pipeline.overlays import apply_preset, preset_file
from latsum.pipeline.params import PARAMS_FILE

TEMPLATE = Path(__file__).parent / "template"


def create_project(folder: Path, preset: str | None) -> None:
    if preset:
        preset_file(preset)
    if folder.exists() and any(folder.iterdir()):
        raise LatsumError(f"{folder} is not empty. Name a new or empty folder.")
    if not shutil.which("git"):
        raise LatsumError("A project needs `git`, which is not on the PATH.")

    for name in ("models", "vectors", "sample"):
        (folder / "data" / name).mkdir(parents=True)
    # DVC needs a stage's inputs to exist, and git keeps no empty folder.
    (folder / "data/models/.gitkeep").touch()
    (folder / "data/vectors/.gitkeep").touch()
    for file in (TEMPLATE / "sample").iterdir():
        shutil.copyfile(file, folder / "data/sample" / file.name)
    shutil.copyfile(TEMPLATE / "params.yaml", folder / PARAMS_FILE)
    shutil.copyfile(TEMPLATE / "README.md", folder / "README.md")
    shutil.copyfile(TEMPLATE / "gitignore", folder / ".gitignore")
    if preset:
        apply_preset(preset, folder / PARAMS_FILE)

    _call(["git", "init", "--quiet"], folder)
    _call([sys.executable, "-m", "dvc", "init", "--quiet"], folder)
    shutil.copyfile(TEMPLATE / "dvc-config", folder / ".dvc/config")
    shutil.copyfile(TEMPLATE / "dvcignore", folder / ".dvcignore")
    sync_project(folder)


def sync_project(folder: Path) -> None:
    if not (folder / PARAMS_FILE).exists():
        raise LatsumError(f"There is no {PARAMS_FILE} here, so this is not a project.")
    in_checkout = (folder / "latsum").resolve() == PACKAGE.resolve()
    if not in_checkout:
        (folder / PACKAGE_LINK).unlink(missing_ok=True)
        (folder / PACKAGE_LINK).symlink_to(PACKAGE.resolve(), target_is_directory=True)
    (folder / "dvc.yaml").write_text(render_dvc_file(in_checkout=in_checkout))


def _call(command: list[str], folder: Path) -> None:
    # DVC would report its own `init`, before there is a config that says not to.
    quiet = {**os.environ, "DVC_NO_ANALYTICS": "1"}
    result = subprocess.run(command, cwd=folder, env=quiet, capture_output=True, text=True)
    if result.returncode:
        raise LatsumError(f"`{' '.join(command)}` failed in {folder}: {result.stderr.strip()}")
