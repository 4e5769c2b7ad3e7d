"""Every stage, upstream first. DVC joins them by their paths."""

from latsum.errors import LatsumError
from latsum.pipeline.runs import Runs
from latsum.pipeline.stage import Stage
from latsum.pipeline.stages.download import Download
from latsum.pipeline.stages.oracle import Oracle
from latsum.pipeline.stages.report import Report
from latsum.pipeline.stages.tokenize import Tokenize
from latsum.pipeline.systems import SYSTEM_STAGES

# Seedless templates, from which `dvc.yaml` and the real tasks are made.
STAGES: list[Stage] = [
    Download(),
    Tokenize(),
    Oracle(),
    *(stage(system=system) for system, own in SYSTEM_STAGES.items() for stage in own),
    Report(),
]


def with_seed(stage: Stage, seed: object) -> Stage:
    return type(stage)(system=stage.system, seed=str(seed))


def stage_named(label: str) -> Stage:
    name, _, seed = label.partition("@")
    for stage in STAGES:
        if stage.fill(stage.name) == name:
            return with_seed(stage, seed)
    raise LatsumError(f"There is no stage {label}.")


def active_stages(runs: Runs) -> list[Stage]:
    return [
        with_seed(stage, seed)
        for stage in STAGES
        for seed in (getattr(runs, stage.system) if stage.system else [""])
    ]


def check_runs(runs: Runs) -> None:
    """A system's seed k builds on seed k of the systems before it, so those must be on."""
    active = active_stages(runs)
    if not any(stage.system for stage in active):
        raise LatsumError("Every system is switched off. Give one a seed, such as runs.lead3: [1].")
    made = {path for stage in active for path in stage.output_paths()}
    for stage in active:
        for path in (path for path in stage.input_paths() if path not in made):
            for upstream in (with_seed(template, stage.seed) for template in STAGES):
                if path in upstream.output_paths():
                    raise LatsumError(
                        f"runs.{stage.system} has the seed {stage.seed}, which builds on the same "
                        f"seed of runs.{upstream.system}. Add it there, or take it out of both."
                    )
