"""Run one stage for DVC: work in scratch, and publish only a whole and current result."""

import logging
import time

import luigi

from latsum.errors import LatsumError
from latsum.pipeline.failures import explained
from latsum.pipeline.fingerprint import declared_params, launched
from latsum.pipeline.graph import active_stages
from latsum.pipeline.params import load_params
from latsum.pipeline.preflight import check_project
from latsum.pipeline.runs import Runs
from latsum.pipeline.scratch import sweep
from latsum.pipeline.stage import Stage

logger = logging.getLogger(__name__)


def run_stage(label: str) -> None:
    started = time.monotonic()
    params = check_project(label)
    stages = {stage.label: stage for stage in active_stages(params.only(Runs))}
    if label not in stages:
        raise LatsumError(f"No stage {label} is switched on. These are: {', '.join(stages)}.")

    with explained(f"The stage {label}", "dvc repro"):
        sweep()
        stage = launched(stages[label], params)
        if stage.complete():
            logger.info("%s is ready in scratch.", label)
        else:
            _hand_out(stage)
            finish_here(stage)
        # DVC hashes after the command, and would lock the new values beside the old result.
        stage.launch.check_unchanged()
        if declared_params(stage, load_params()) != stage.launch.params:
            raise LatsumError("Its params changed while it ran. The work is kept for the old ones.")
        stage.scratch.publish(stage.output_paths())
    logger.info("%s took %.1f s.", label, time.monotonic() - started)


def finish_here(stage: Stage) -> None:
    luigi.build([stage], local_scheduler=True, log_level="CRITICAL")
    # Luigi's own verdict can be True with work undone, so look at the result.
    if not stage.complete():
        raise LatsumError("Luigi left it unfinished.")


def _hand_out(stage: Stage) -> None:
    """The parts that other processes should do, if there are any."""
    runtime = stage.launch.runtime
    shards = sum(not shard.complete() for shard in stage.requires())
    has_far_work = runtime.scheduler and (shards or stage.is_heavy)
    if has_far_work or min(shards, len(runtime.processes)) > 1:
        from latsum.pipeline.workers.dispatcher import Dispatcher

        with Dispatcher(runtime) as dispatcher:
            dispatcher.submit(stage, whole=stage.is_heavy)
            dispatcher.wait()
