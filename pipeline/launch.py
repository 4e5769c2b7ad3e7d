"""What a stage was started with. Every process that works on it reads this, not `params.yaml`."""

from pathlib import Path
from typing import Any

from latsum.errors import LatsumError
from latsum.pipeline.runtime import Runtime
from latsum.pipeline.stamps import PACKAGE, is_as_loaded, stamp
from latsum.section import Section


class Launch(Section):
    params: dict[str, dict[str, Any]]  # the declared keys alone
    runtime: Runtime
    # Where each input lies. Under `latsum prefill`, that may be another stage's scratch.
    places: dict[str, str]
    places_stamp: str
    code: list[str]  # within the package

    def check_unchanged(self) -> None:
        """Call before keeping any work, so that scratch holds only what its name says."""
        for name in self.code:
            if not is_as_loaded(PACKAGE / name):
                raise LatsumError(f"Its code, {name}, changed while it ran.")
        if stamp(map(Path, self.places.values())) != self.places_stamp:
            raise LatsumError(f"An input changed while it ran: {' or '.join(self.places)}.")
