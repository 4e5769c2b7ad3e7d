"""Fill the scratch of every stale stage, side by side, for `dvc repro` to publish.

A fingerprint does not depend on where the inputs lie. So a stage can read them in another stage's
scratch, and still be found under its name once they are published.
"""

import json
import logging
import subprocess
import sys
from pathlib import Path

from latsum.errors import LatsumError
from latsum.pipeline.failures import explained
from latsum.pipeline.fingerprint import launched
from latsum.pipeline.graph import active_stages
from latsum.pipeline.params import Params
from latsum.pipeline.preflight import check_project
from latsum.pipeline.runner import finish_here
from latsum.pipeline.runs import Runs
from latsum.pipeline.runtime import Runtime
from latsum.pipeline.scratch import sweep
from latsum.pipeline.stage import Stage
from latsum.pipeline.stages.report import Report
from latsum.pipeline.stamps import content_digest
from latsum.pipeline.workers.dispatcher import Dispatcher

logger = logging.getLogger(__name__)


def prefill() -> None:
    params = check_project()
    with explained("Prefilling", "latsum prefill"):
        sweep()
        plan = _Plan(params, _stale_stages())
        with Dispatcher(params.only(Runtime)) as dispatcher:
            while (stage := plan.next_stage()) or plan.undone:
                if stage is None:
                    plan.finish(dispatcher.wait())
                elif stage.complete() or not stage.inputs:  # only this machine may see the corpus
                    finish_here(stage)
                    plan.finish(stage)
                else:
                    dispatcher.submit(stage, whole=True)
    logger.info("Stages ready in scratch: %d. To publish them: dvc repro", plan.filled)


class _Plan:
    def __init__(self, params: Params, stale: set[str]) -> None:
        self.params, self.stale = params, stale
        stages = active_stages(params.only(Runs))
        self.waiting = [stage for stage in stages if not isinstance(stage, Report)]
        self.undone = {output for stage in self.waiting for output in stage.output_paths()}
        self.unpublished: dict[str, Path] = {}
        self.filled = 0

    def next_stage(self) -> Stage | None:
        """One that is stale, and whose inputs are done."""
        for stage in list(self.waiting):
            inputs = set(stage.input_paths())
            if not inputs & self.undone:
                self.waiting.remove(stage)
                if stage.label in self.stale or inputs & self.unpublished.keys():
                    return launched(stage, self.params, self.unpublished)
                self.undone -= set(stage.output_paths())
        return None

    def finish(self, stage: Stage) -> None:
        logger.info("%s is ready.", stage.label)
        self.filled += 1
        for output in stage.output_paths():
            self.undone.remove(output)
            new = stage.scratch.finished / output
            # An output that is the same again stops the cascade, as it does in DVC.
            if content_digest([new]) != content_digest([Path(output)]):
                self.unpublished[output] = new


def _stale_stages() -> set[str]:
    command = [sys.executable, "-m", "dvc", "status", "--json"]
    result = subprocess.run(command, capture_output=True, text=True)
    if result.returncode:
        raise LatsumError(f"`dvc status` failed: {result.stderr.strip()}")
    return set(json.loads(result.stdout))
