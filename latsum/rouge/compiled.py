"""Numba's compiler, with a cache that is never a reason to fail and loops that Ctrl-C can stop."""

import hashlib
import inspect
import pickle
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any, TypeVar, cast

from llvmlite import ir
from numba import njit, types
from numba.core import cgutils
from numba.core.caching import FunctionCache, IndexDataCacheFile
from numba.extending import intrinsic

Kernel = TypeVar("Kernel", bound=Callable[..., Any])

_STEPS_BETWEEN_SIGNALS = 2**22  # some hundredths of a second


def compiled(function: Kernel) -> Kernel:
    """Compile on first use, and release the GIL. With nowhere to keep it, each process compiles.

    A kernel that Python calls fills arrays and returns none: Numba can crash if Ctrl-C is pending
    when it hands one back.
    """
    kernel: Any = njit(nogil=True)(function)
    with suppress(RuntimeError, OSError):
        kernel._cache = _Cache(function)
    return cast(Kernel, kernel)


class _Cache(FunctionCache):
    def __init__(self, function: Callable[..., Any]) -> None:
        super().__init__(function)
        # Numba looks only at a kernel's own file, though the code that it calls is compiled in.
        stamp = _digest_of_sources(Path(__file__).parent, Path(inspect.getfile(function)).parent)
        self._cache_file = _CheckedFiles(self.cache_path, self._impl.filename_base, stamp)


@cache
def _digest_of_sources(*folders: Path) -> str:
    files = sorted({file for folder in folders for file in folder.glob("*.py")})
    return hashlib.sha256(b"".join(file.read_bytes() for file in files)).hexdigest()


class _CheckedFiles(IndexDataCacheFile):
    """What is damaged counts as absent. Damaged machine code would crash, hence the checksum."""

    def save(self, key: object, data: object) -> None:
        content = self._dump((self._source_stamp, key, data))
        with suppress(OSError):
            super().save(key, (hashlib.sha256(content).digest(), content))

    def load(self, key: object) -> object:
        with suppress(Exception):  # a broken pickle can raise anything
            checksum, content = super().load(key)
            if hashlib.sha256(content).digest() == checksum:
                # Two processes that compile at once can give one file's name to different code.
                stamp, saved_key, data = pickle.loads(content)
                return data if (stamp, saved_key) == (self._source_stamp, key) else None
        return None

    def _load_index(self) -> object:
        with suppress(Exception):
            return dict(super()._load_index())
        return {}


@intrinsic
def _run_signal_handlers(_: object) -> object:
    def generate(context: Any, builder: Any, *_: object) -> object:
        python = context.get_python_api(builder)
        check = cgutils.get_or_insert_function(
            builder.module, ir.FunctionType(ir.IntType(32), []), "PyErr_CheckSignals"
        )
        gil = python.gil_ensure()
        raised = cgutils.is_not_null(builder, builder.call(check, []))
        python.gil_release(gil)
        with cgutils.if_unlikely(builder, raised):
            context.call_conv.return_exc(builder)
        return context.get_dummy_value()

    return types.none(), generate


@compiled
def heed_signals(steps: int) -> int:
    """Let Ctrl-C raise, once enough steps have passed. Use as `steps = heed_signals(steps + n)`."""
    if steps < _STEPS_BETWEEN_SIGNALS:
        return steps
    _run_signal_handlers()  # type: ignore[call-arg]
    return 0
