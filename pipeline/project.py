"""Make a project, and keep its `dvc.yaml` in step with the code."""

import os
import shutil
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from ruamel.yaml.comments import CommentedSeq

from latsum.errors import LatsumError
from latsum.pipeline.data_options import DataOptions
from latsum.pipeline.data_plan import DataPlan, plan_for_data
from latsum.pipeline.dvc_file import render_dvc_file
from latsum.pipeline.fitting import PAPER_SYSTEMS_OFF, Overlay
from latsum.pipeline.link import PACKAGE_LINK
from latsum.pipeline.migration import add_missing_params
from latsum.pipeline.overlays import apply_overlay, apply_preset, read_preset
from latsum.pipeline.params import PARAMS_FILE, read_yaml
from latsum.pipeline.stamps import PACKAGE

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


def sync_project(folder: Path) -> None:
    if not (folder / PARAMS_FILE).exists():
        raise LatsumError(f"There is no {PARAMS_FILE} here, so this is not a project.")
    add_missing_params(folder / PARAMS_FILE)
    in_checkout = (folder / "latsum").resolve() == PACKAGE.resolve()
    if not in_checkout:
        (folder / PACKAGE_LINK).unlink(missing_ok=True)
        (folder / PACKAGE_LINK).symlink_to(PACKAGE.resolve(), target_is_directory=True)
    (folder / "dvc.yaml").write_text(render_dvc_file(in_checkout=in_checkout))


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
    shutil.copyfile(TEMPLATE / "params.yaml", folder / PARAMS_FILE)
    shutil.copyfile(TEMPLATE / "gitignore", folder / ".gitignore")


def _fit_to_data(folder: Path, plan: DataPlan, preset: str | None) -> None:
    # The presets size the paper's systems, so to name one is to ask for those.
    chosen = read_preset(preset) if preset else PAPER_SYSTEMS_OFF
    template = read_yaml(folder / PARAMS_FILE)
    overlay: Overlay = {section: {} for section in template}
    for layer in (plan.fitted, chosen, plan.reading):
        for section in overlay.keys() & layer.keys():
            overlay[section] |= {key: _on_one_line(value) for key, value in layer[section].items()}
    apply_overlay(overlay, folder / PARAMS_FILE)
    for link, target in plan.links.items():
        (folder / link).parent.mkdir(exist_ok=True)
        (folder / link).symlink_to(target)


def _on_one_line(value: object) -> object:
    if isinstance(value, list):
        value = CommentedSeq(value)
        value.fa.set_flow_style()
    return value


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
