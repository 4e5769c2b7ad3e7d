"""Faults that would otherwise show only after hours of training. Every stage checks them first."""

import logging
from collections.abc import Iterator
from pathlib import Path

from latsum.durations import duration
from latsum.errors import LatsumError
from latsum.measures.catalogue import CATALOGUE, choose
from latsum.models.catalog import check_bertsum_extra
from latsum.pipeline.params import PARAMS_FILE, read_yaml
from latsum.pipeline.project.dvc_file import check_dvc_file, tracked_keys
from latsum.pipeline.provenance import source_paths
from latsum.pipeline.run.progress import last_seconds
from latsum.pipeline.staleness import Workspace, forced_rerun
from latsum.pipeline.users_code import load_current, require_module
from latsum.rouge.engines import check_engine

logger = logging.getLogger(__name__)


def check_project() -> Workspace:
    workspace = Workspace()
    params, written = workspace.params, read_yaml(PARAMS_FILE)
    check_engine(params["score"].engine, params["tokenize"].language)
    if params.runs["bertsum"]:
        check_bertsum_extra()
    for measure in choose([name for name in params["score"].metrics if name in CATALOGUE]):
        measure.check_installed()
    for stage in workspace.stages.values():
        for path, param in source_paths(stage, params).items():
            if not Path(path).exists():
                raise LatsumError(f"{param} names {path}, which does not exist.")
        for name in stage.imported_sections():
            require_module(params[name].target, name)
    check_dvc_file(workspace)
    for stage in workspace.stages.values():
        for section, key in tracked_keys(stage):
            if key not in written.get(section, {}):
                raise LatsumError(
                    f"{section}.{key} is missing from {PARAMS_FILE}, and DVC needs it there. "
                    "`latsum sync` puts it back, at its default."
                )
    return workspace


def check_lock(workspace: Workspace) -> None:
    if locked := workspace.wrongly_locked():
        raise LatsumError("\n".join([*(f"{stale}." for stale in locked), forced_rerun(locked)]))


def check_imports(workspace: Workspace) -> None:
    """Runs the user's modules, but only those that a stage is about to need."""
    stages = [stage for stage in workspace.stages.values() if stage.imported_sections()]
    for stage in filter(workspace.own_staleness, stages):
        for params in (workspace.params[name] for name in stage.imported_sections()):
            stage.check_imported(load_current(params.target), params)
    params = workspace.params
    for name in params.imported:
        if name not in (*params.runs, *params["score"].metrics):
            logger.warning("%s is off. Give it a seed in runs, or list it in score.metrics.", name)


def staleness_lines(workspace: Workspace) -> Iterator[str]:
    """A line for each stage that `dvc repro` would run, or may."""
    width, seconds = max(map(len, workspace.stages)), last_seconds(workspace.root)
    for label, stage in workspace.stages.items():
        if first := workspace.staleness(stage):
            own = workspace.own_staleness(stage)
            cause = own.cause if own else f"it builds on {first.label}"
            took = f" (took {duration(seconds[label])})" if label in seconds else ""
            yield f"{label:<{width}}  {cause}{took}"
