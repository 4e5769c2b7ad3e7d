"""Fill the scratch of every stale stage, side by side, for `dvc repro` to publish.

A recipe does not depend on where the inputs lie. So a stage can read them in another stage's
scratch, and still be found under its name once they are published.
"""

import logging
from pathlib import Path

from latsum.pipeline.base.files import content_hash
from latsum.pipeline.base.launch import Runtime
from latsum.pipeline.base.scratch import sweep
from latsum.pipeline.base.stage import Stage
from latsum.pipeline.project.check import check_project
from latsum.pipeline.project.corpus_copy import follow_original
from latsum.pipeline.run.dispatcher import Dispatcher
from latsum.pipeline.run.failures import explained
from latsum.pipeline.run.runner import launched
from latsum.pipeline.stages.evaluation.report import Report
from latsum.pipeline.staleness import Workspace

logger = logging.getLogger(__name__)


def prefill() -> None:
    follow_original()
    workspace = check_project()
    with explained("Prefilling", "latsum prefill"):
        sweep()
        plan = _Plan(workspace)
        with Dispatcher(workspace.params.only(Runtime)) as dispatcher:
            while (stage := plan.next_stage()) or plan.undone:
                if stage is None:
                    plan.finish(dispatcher.wait())
                elif stage.complete() or stage.needs_own_host():
                    stage.finish_here()
                    plan.finish(stage)
                else:
                    dispatcher.submit(stage, whole=True)
    logger.info("Stages ready in scratch: %d. To publish them: dvc repro", plan.filled)


class _Plan:
    def __init__(self, workspace: Workspace) -> None:
        self.params = workspace.params
        stages = [stage for stage in workspace.stages.values() if not workspace.is_frozen(stage)]
        self.stale = {stage.label for stage in stages if workspace.own_staleness(stage)}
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
            if content_hash(new) != content_hash(Path(output)):
                self.unpublished[output] = new
