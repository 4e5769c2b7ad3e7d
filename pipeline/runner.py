"""Run one stage for DVC: work in scratch, and publish only a whole and current result.

DVC alone decides what is stale, so Luigi is never told of upstream stages.
"""

import atexit
import gc
import logging
import time
from pathlib import Path

import luigi

from latsum.errors import LatsumError
from latsum.pipeline.fingerprint import declared_params, fingerprint
from latsum.pipeline.graph import active_stages
from latsum.pipeline.params import Params, load_params
from latsum.pipeline.preflight import check_project
from latsum.pipeline.runs import Runs
from latsum.pipeline.runtime import Runtime
from latsum.pipeline.scratch import SCRATCH_ROOT, remove
from latsum.pipeline.stage import Stage

logger = logging.getLogger(__name__)


def run_stage(label: str) -> None:
    started = time.monotonic()
    _collect_garbage_seldom()
    params = check_project(label)
    stages = {stage.label: stage for stage in active_stages(params.only(Runs))}
    if label not in stages:
        raise LatsumError(f"No stage {label} is switched on. These are: {', '.join(stages)}.")

    digest = fingerprint(stages[label], params)
    stage = stages[label].clone(scratch_folder=str(SCRATCH_ROOT / label / digest))
    _build(stage, params)
    # DVC hashes after the command, and would lock the new values beside the old result.
    if fingerprint(stage, load_params()) != digest:
        raise LatsumError(
            f"The params, code or inputs of {label} changed while it ran. Run it again."
        )

    for output in map(Path, stage.output_paths()):
        remove(output)
        output.parent.mkdir(parents=True, exist_ok=True)
        (stage.scratch.finished / output).rename(output)
    remove(SCRATCH_ROOT / label)
    logger.info("%s took %.1f s.", label, time.monotonic() - started)


def _collect_garbage_seldom() -> None:
    """Python searches torch's and numba's modules for garbage as they load, and again at exit."""
    gc.set_threshold(50_000)
    atexit.register(gc.freeze)


def _build(stage: Stage, params: Params) -> None:
    scratch, runtime = stage.scratch, params.only(Runtime)
    scratch.folder.mkdir(parents=True, exist_ok=True)
    scratch.params.write_text(declared_params(stage, params))
    scratch.runtime.write_text(runtime.model_dump_json())
    remove(scratch.failure)
    if not all((scratch.finished / output).exists() for output in stage.output_paths()):
        remove(scratch.finished)  # an earlier run died while it published

    # With several workers Luigi forks, which is safe only because this process has not used torch.
    workers = runtime.workers if stage.requires() else 1
    luigi.build([stage], local_scheduler=True, workers=workers, log_level="CRITICAL")
    # Luigi's own verdict can be True with work undone, so look at the result.
    if not stage.complete():
        recorded = scratch.failure.exists() and scratch.failure.read_text(encoding="utf-8")
        cause = recorded or "A worker died, perhaps for lack of memory or disk space."
        raise LatsumError(f"The stage {stage.label} failed. {cause}")
