"""Faults that would otherwise show only after hours of training. Every stage checks them first."""

from latsum.errors import LatsumError
from latsum.pipeline.dvc_file import check_dvc_file
from latsum.pipeline.fingerprint import tracked_paths
from latsum.pipeline.graph import active_stages
from latsum.pipeline.link import link_fault
from latsum.pipeline.params import Params, load_params
from latsum.pipeline.runs import Runs
from latsum.pipeline.stages.report import Report
from latsum.pipeline.stages.score import ScoreParams
from latsum.pipeline.text_params import TokenizeParams
from latsum.rouge.engines import check_engine


def check_project(label: str = Report.name) -> Params:
    """A stage checks its own entry in `dvc.yaml`, and the report checks them all."""
    if fault := link_fault():
        raise LatsumError(fault)
    params = load_params()
    check_engine(params.only(ScoreParams).engine, params.only(TokenizeParams).language)
    stages = active_stages(params.only(Runs))
    for stage in stages:
        for path in tracked_paths(stage, params):
            if not path.exists():
                raise LatsumError(f"The `{stage.name}` params name {path}, which does not exist.")
    check_dvc_file(stage for stage in stages if label in (stage.label, Report.name))
    return params
