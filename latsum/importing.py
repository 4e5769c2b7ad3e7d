"""Import and call a user's own code, which only the user names: never a model's folder."""

import importlib
import inspect
import pkgutil
import random
import re
import sys
import traceback
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from typing import Any

from latsum.errors import LatsumError

_DOTTED = r"[^\W\d]\w*(\.[^\W\d]\w*)*"
_TARGET = re.compile(rf"{_DOTTED}(?<!\.py):{_DOTTED}")
TARGET_FORM = "a module and a name in it, such as my_model:Ranker for my_model.py"
_OUR_PACKAGES = ("latsum", "importlib", "pkgutil", "contextlib")


def is_target(text: object) -> bool:
    return isinstance(text, str) and bool(_TARGET.fullmatch(text))


def import_target(target: str) -> Any:
    """What `module:name` names, in the working folder or else among the installed packages."""
    if not is_target(target):
        raise LatsumError(f"{target!r} should be {TARGET_FORM}.")
    if sys.path[:1] != [""]:
        sys.path.insert(0, "")
    importlib.invalidate_caches()
    with users_fault(f"Importing {target} failed"):
        found = pkgutil.resolve_name(target)
    if not callable(found):
        raise LatsumError(f"{target} is a {type(found).__name__}, not a function or a class.")
    return found


def check_call(called: Callable[..., Any], count: int, options: Mapping[str, Any], of: str) -> None:
    """Whether it takes `count` arguments, and then the options of the section `of`."""
    signature = inspect.signature(called)
    try:
        signature.bind(*[None] * count, **options)
    except TypeError as error:
        name = getattr(called, "__name__", type(called).__name__)
        raise LatsumError(f"The section {of} does not suit {name}{signature}: {error}.") from None


def seed_generators(seed: int, *, torch_too: bool = True) -> None:
    """The global ones, from which a user's code may draw."""
    import numpy as np

    random.seed(seed)
    np.random.seed(seed)  # noqa: NPY002
    if torch_too and "torch" in sys.modules:
        sys.modules["torch"].manual_seed(seed)


@contextmanager
def users_fault(lead: str) -> Iterator[None]:
    """Turns any error into one that has `lead` and the traceback from the user's code on."""
    try:
        yield
    except (Exception, SystemExit) as error:
        frames = error.__traceback__
        while frames and _package_of(frames.tb_frame.f_globals) in _OUR_PACKAGES:
            frames = frames.tb_next
        if frames is None and isinstance(error, LatsumError):
            raise LatsumError(f"{lead}: {error}") from error
        told = "".join(traceback.format_exception(type(error), error, frames))
        raise LatsumError(f"{lead}:\n{told.rstrip()}") from error


def _package_of(names: Mapping[str, Any]) -> str:
    return str(names.get("__name__")).partition(".")[0]
