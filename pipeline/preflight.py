"""Faults that would otherwise show only after hours of training. Every stage checks them first."""

from latsum.errors import LatsumError
from latsum.pipeline.code import PACKAGE
from latsum.pipeline.dvc_file import PACKAGE_LINK
from latsum.pipeline.fingerprint import tracked_paths
from latsum.pipeline.graph import active_stages
from latsum.pipeline.params import Params, load_params
from latsum.pipeline.runs import Runs
from latsum.pipeline.stages.score import ScoreParams
from latsum.rouge.engines import check_engine


def check_project() -> Params:
    params = load_params()
    check_engine(params.only(ScoreParams).engine)
    for stage in active_stages(params.only(Runs)):
        for path in tracked_paths(stage, params):
            if not path.exists():
                raise LatsumError(f"The `{stage.name}` params name {path}, which does not exist.")
    if PACKAGE_LINK.is_symlink() and PACKAGE_LINK.resolve() != PACKAGE.resolve():
        raise LatsumError(
            f"DVC watches the code in {PACKAGE_LINK.readlink()}, but the latsum that is running "
            f"lies in {PACKAGE}. Run `latsum sync` to watch this one."
        )
    return params
