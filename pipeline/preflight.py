"""Faults that would otherwise show only after hours of training. Every stage checks them first."""

from latsum.errors import LatsumError
from latsum.pipeline.code import PACKAGE
from latsum.pipeline.dvc_file import PACKAGE_LINK
from latsum.pipeline.params import Params, load_params
from latsum.pipeline.stages.score import ScoreParams
from latsum.rouge.engines import check_engine


def check_project() -> Params:
    params = load_params()
    check_engine(params.only(ScoreParams).engine)
    if PACKAGE_LINK.is_symlink() and PACKAGE_LINK.resolve() != PACKAGE.resolve():
        raise LatsumError(
            f"DVC watches the code in {PACKAGE_LINK.readlink()}, but the latsum that is running "
            f"lies in {PACKAGE}. Run `latsum sync` to watch this one."
        )
    return params
