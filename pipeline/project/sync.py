"""Bring a project's `params.yaml` and `dvc.yaml` into step with this latsum."""

import logging
from pathlib import Path

from latsum.errors import LatsumError
from latsum.pipeline.params import DVC_FILE, PARAMS_FILE
from latsum.pipeline.project.check import staleness_lines
from latsum.pipeline.project.dvc_file import render_dvc_file
from latsum.pipeline.project.params_file import add_missing_params
from latsum.pipeline.project.upgrade import (
    add_measures_folder,
    back_up,
    is_unrecorded,
    keep_released_recipes,
    upgrade_project,
)
from latsum.pipeline.staleness import Workspace
from latsum.whole_files import write_whole

logger = logging.getLogger(__name__)


def sync_project(folder: Path) -> None:
    if not (folder / PARAMS_FILE).exists():
        raise LatsumError(f"There is no {PARAMS_FILE} here, so this is not a project.")
    if is_upgrade := is_unrecorded(folder):
        back_up(folder)
        keep_released_recipes(folder / PARAMS_FILE)
    add_measures_folder(folder)
    add_missing_params(folder / PARAMS_FILE)
    write_whole(folder / DVC_FILE, render_dvc_file(Workspace(folder)).encode())
    if is_upgrade:
        upgrade_project(folder)
        logger.info("\n  ".join(["`dvc repro` will run:", *staleness_lines(Workspace(folder))]))
        logger.info("Until then the old results open. After it, they stay in DVC's cache.")
