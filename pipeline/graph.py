"""Every stage, upstream first."""

import pkgutil
from collections.abc import Mapping, Sequence
from typing import Any

from latsum.errors import LatsumError
from latsum.pipeline.base.stage import Stage
from latsum.pipeline.stages.corpus.download import Download
from latsum.pipeline.stages.corpus.oracle import Oracle
from latsum.pipeline.stages.corpus.tokenize import Tokenize
from latsum.pipeline.stages.evaluation.measure import MeasureStage
from latsum.pipeline.stages.evaluation.report import Report
from latsum.pipeline.systems import SYSTEMS, System

# Each system's seeds.
Runs = Mapping[str, Sequence[int]]


def resolve(name: str) -> Any:
    """A class that a `System` names."""
    return pkgutil.resolve_name(f"latsum.pipeline.stages.{name}")


def templates(systems: Mapping[str, System]) -> list[Stage]:
    """Seedless stages, from which `dvc.yaml` and the real tasks are made."""
    own = (resolve(stage)(system=name) for name, each in systems.items() for stage in each.stages)
    measures = (MeasureStage(system=name) for name in systems)
    return [Download(), Tokenize(), Oracle(), *own, *measures, Report()]


# Those that every project has.
STAGES = templates(SYSTEMS)


def with_seed(stage: Stage, seed: object) -> Stage:
    return type(stage)(system=stage.system, seed=str(seed))


def stage_named(label: str, among: Sequence[Stage] = STAGES) -> Stage:
    title, _, seed = label.partition("@")
    for stage in among:
        if stage.title == title and isinstance(stage, MeasureStage):
            metric, _, seed = seed.partition("-")
            return MeasureStage(system=stage.system, seed=seed, metric=metric)
        if stage.title == title:
            return with_seed(stage, seed)
    raise LatsumError(f"There is no stage {label}.")


def active_stages(
    runs: Runs, among: Sequence[Stage] = STAGES, metrics: Sequence[str] = ()
) -> list[Stage]:
    stages: list[Stage] = []
    for stage in among:
        for seed in map(str, runs[stage.system] if stage.system else [""]):
            if isinstance(stage, MeasureStage):
                stages += (MeasureStage(system=stage.system, seed=seed, metric=m) for m in metrics)
            else:
                stages.append(with_seed(stage, seed))
    return stages


def makers(stage: Stage, among: Sequence[Stage]) -> list[Stage]:
    """The stages whose outputs are a stage's inputs, or lie within them."""
    folders = tuple(f"{path}/" for path in stage.input_paths())
    return [
        other
        for other in among
        if any(f"{output}/".startswith(folders) for output in other.output_paths())
    ]


def check_runs(runs: Runs) -> None:
    """A system's seed k builds on seed k of the systems before it, so those must be on."""
    active = [stage for stage in active_stages(runs) if stage.system]
    if not any(runs.values()):
        raise LatsumError("Every system is switched off. Give one a seed, such as runs.lead3: [1].")
    made = {path for stage in active for path in stage.output_paths()}
    made |= {path for stage in STAGES if not stage.system for path in stage.output_paths()}
    for stage in (stage for stage in active if not made.issuperset(stage.input_paths())):
        for maker in makers(stage, [with_seed(each, stage.seed) for each in STAGES if each.system]):
            if not made.issuperset(maker.output_paths()):
                raise LatsumError(
                    f"runs.{stage.system} has the seed {stage.seed}, which builds on the same "
                    f"seed of runs.{maker.system}. Add it there, or take it out of both."
                )
