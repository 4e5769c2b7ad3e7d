"""Spare `dvc repro` the second that `code` takes, while nothing that it reads has changed.

Only files' stamps are compared, and nothing heavy is imported. Any doubt runs `code` in full.
"""

import json
import os
import sys
import time
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from latsum.pipeline.base.files import PACKAGE, SETTLED_NS, Stamp, files_in, md5, stamp_of
from latsum.pipeline.base.scratch import SCRATCH_ROOT
from latsum.whole_files import write_whole

_FILE = SCRATCH_ROOT / "idle.json"
_BEGAN = time.time_ns()


def is_idle() -> bool:
    with suppress(OSError, ValueError, KeyError, TypeError):
        noted = json.loads(_FILE.read_bytes())
        return bool(noted["state"] == _state(_read(noted["read"]), _stamps(noted["written"])))
    return False


def note_idle(read: Iterable[Path | str], written: Iterable[Path | str]) -> None:
    """For when no stage is stale. `written` are DVC's outputs, whose content it checks itself."""
    paths = {"read": sorted(set(map(str, read))), "written": sorted(set(map(str, written)))}
    with suppress(OSError):
        stamps = _read(paths["read"])
        # A later edit may not be what this process saw.
        if all(max(times) < _BEGAN - SETTLED_NS for _, _, *times in stamps.values()):
            state = _state(stamps, _stamps(paths["written"]))
            write_whole(_FILE, json.dumps({**paths, "state": state}).encode())


def _read(paths: Iterable[str]) -> dict[Path, Stamp]:
    """With latsum's own code, and the folders whose times move when a library is installed."""
    libraries = (Path(path) for path in sys.path if os.path.isdir(path))  # noqa: PTH112
    folders = {path: stamp_of(path) for path in libraries if not path.samefile(".")}
    return folders | _stamps([*paths, str(PACKAGE)])


def _stamps(paths: Iterable[str]) -> dict[Path, Stamp]:
    return {file: stamp_of(file) for path in paths for file in files_in(Path(path))}


def _state(*stamps: dict[Path, Stamp]) -> str:
    return md5(ascii([sys.executable, stamps]).encode()).hexdigest()
