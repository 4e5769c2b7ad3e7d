"""See what another machine has written. NFS remembers "no such file" for up to a minute."""

import os
import time
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from latsum.errors import LatsumError

PATIENCE_SECONDS = 120


def refresh(paths: Iterable[Path]) -> None:
    """On opening a folder, NFS asks the server whether it has changed."""
    for folder in sorted({folder for path in paths for folder in path.parents}):
        with suppress(OSError):
            os.scandir(folder).close()


def wait_until_visible(paths: Iterable[Path]) -> None:
    """For files that are known to be written. A mount with `nocto` ignores the refresh."""
    missing, deadline = list(paths), time.monotonic() + PATIENCE_SECONDS
    while True:
        refresh(missing)
        if not (missing := [path for path in missing if not path.exists()]):
            return
        if time.monotonic() > deadline:
            raise LatsumError(
                f"Another process wrote {missing[0]}, but after {PATIENCE_SECONDS} s it cannot be "
                f"seen in {Path.cwd()}. Every machine needs the project in one shared folder."
            )
        time.sleep(0.5)
