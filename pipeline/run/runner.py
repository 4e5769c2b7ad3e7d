"""Run one stage for DVC: work in scratch, and publish only a whole and current result."""

import logging
import time
from collections.abc import Mapping
from pathlib import Path

from latsum.errors import LatsumError
from latsum.pipeline.base.files import content_hash, stamp
from latsum.pipeline.base.launch import Launch, Runtime
from latsum.pipeline.base.scratch import SCRATCH_ROOT, Scratch, sweep
from latsum.pipeline.base.stage import Stage
from latsum.pipeline.params import DVC_FILE, PARAMS_FILE, Params, load_params, read_yaml
from latsum.pipeline.project.check import check_imports, check_lock, check_project
from latsum.pipeline.project.corpus_copy import follow_original, followed_paths
from latsum.pipeline.provenance import (
    CODE_FILE,
    Record,
    declared_params,
    digest,
    recipe_of,
    source_paths,
    users_modules,
    write_digests,
)
from latsum.pipeline.run.failures import explained
from latsum.pipeline.run.idle import note_idle
from latsum.pipeline.run.progress import note_end, place_in_run, plan_run
from latsum.pipeline.staleness import Workspace
from latsum.whole_files import write_whole

logger = logging.getLogger(__name__)


def run_stage(label: str) -> None:
    started = time.monotonic()
    if label == "code":
        follow_original()
    workspace = check_project()
    if label == "code":
        check_lock(workspace)
        check_imports(workspace)
        write_digests(workspace.digests())
        plan_run(workspace)
        sweep()
        _note_if_idle(workspace)
        return
    if label not in workspace.stages:
        known = ", ".join(workspace.stages)
        raise LatsumError(f"No stage {label} is switched on. These are: {known}.")
    workspace.require_current(workspace.makers(workspace.stages[label]))
    if place := place_in_run(workspace, workspace.stages[label]):
        logger.info("%s is stage %s.", label, place)

    with explained(f"The stage {label}", "dvc repro"):
        sweep()
        stage = launched(workspace.stages[label], workspace.params)
        if was_ready := stage.complete():
            logger.info("%s is ready in scratch.", label)
        else:
            if not stage.needs_own_host():
                _hand_out(stage)
            stage.finish_here()
        _publish(stage)
    seconds = time.monotonic() - started
    note_end(stage, None if was_ready else seconds)
    logger.info("%s took %.1f s.", label, seconds)
    if label == "report":
        _note_if_idle(Workspace())


def _note_if_idle(workspace: Workspace) -> None:
    """Not with a user's own code, which can come to import any file."""
    params, stages = workspace.params, workspace.stages.values()
    if params.imported or any(map(workspace.own_staleness, stages)):
        return
    if read_yaml(CODE_FILE) == workspace.digests():
        sources = (path for stage in stages for path in source_paths(stage, params))
        written = (path for stage in stages for path in (*stage.output_paths(), stage.record_path))
        note_idle([PARAMS_FILE, DVC_FILE, *followed_paths(), *sources], [CODE_FILE, *written])


def launched(stage: Stage, params: Params, unpublished: Mapping[str, Path] = {}) -> Stage:
    """The stage, ready to run. `unpublished` says where inputs lie that are still in scratch."""
    inputs = {path: unpublished.get(path, Path(path)) for path in stage.input_paths()}
    places = inputs | {path: Path(path) for path in source_paths(stage, params)}
    # An installed package may lie elsewhere on a worker, which checks its digest instead.
    files = (module.file for module in users_modules(stage, params).values())
    places |= {str(file): file for file in files if not file.is_absolute()}
    for name, place in places.items():
        if not place.exists():
            raise LatsumError(f"The stage {stage.label} needs {name}, which does not exist.")
    places_stamp = stamp(places.values())  # first, so that an edit during the hashing shows too
    launch = Launch(
        recipe=recipe_of(stage, params, inputs),
        runtime=params.only(Runtime),
        places={name: str(place) for name, place in places.items()},
        places_stamp=places_stamp,
        own_systems=params.own_systems,
    )
    scratch = Scratch(SCRATCH_ROOT / stage.label / digest(launch.recipe, with_inputs=True))
    scratch.folder.mkdir(parents=True, exist_ok=True)
    scratch.forget_half_published(stage.output_paths())
    file = scratch.own_path("launch")
    write_whole(file, launch.model_dump_json(indent=2).encode())
    ready: Stage = stage.clone(launch_file=str(file), device=launch.runtime.processes[0])
    return ready


def _hand_out(stage: Stage) -> None:
    """The parts that other processes should do, if there are any."""
    runtime = stage.launch.runtime
    shards = sum(not shard.complete() for shard in stage.requires())
    has_far_work = runtime.scheduler and (shards or stage.is_heavy)
    if has_far_work or min(shards, len(runtime.processes)) > 1:
        from latsum.pipeline.run.dispatcher import Dispatcher

        with Dispatcher(runtime) as dispatcher:
            dispatcher.submit(stage, whole=stage.is_heavy)
            dispatcher.wait()


def _publish(stage: Stage) -> None:
    recipe, paths = stage.launch.recipe, stage.output_paths()
    outputs = {path: content_hash(stage.scratch.finished / path) for path in paths}
    stage.launch.check_unchanged()
    if declared_params(stage, load_params()) != recipe.params:
        raise LatsumError("Its params changed while it ran. The work is kept for the old ones.")
    # DVC locks whatever it finds after this command, so an edit saved from now on would stand
    # beside the old result. The digest of what was really used shows that to the next run.
    digests = read_yaml(CODE_FILE) if CODE_FILE.exists() else {}
    write_digests(digests | {stage.title: digest(recipe)})
    record = Record(recipe=recipe, outputs=outputs)
    stage.scratch.publish(paths, Path(stage.record_path), record.as_text())
