"""What a stage was started with. Every process that works on it reads this, not `params.yaml`."""

from pathlib import Path
from typing import Annotated, Any

from pydantic import Field, NonNegativeFloat, PositiveFloat, PositiveInt

from latsum.errors import LatsumError
from latsum.pipeline.base.files import PACKAGE, is_as_loaded, stamp
from latsum.section import Section

DEVICE_NAMES = r"^(auto|cpu|cuda(:\d+)?)$"
SCHEDULER_URLS = r"^https?://"
Device = Annotated[str, Field(pattern=DEVICE_NAMES)]


class Runtime(Section):
    """Where the work runs. A change here reruns nothing."""

    device: Device = "auto"
    """auto (CUDA where there is one), cpu, cuda or cuda:N"""
    workers: PositiveInt = 1
    """processes that work on a stage's shards"""
    devices: list[Device] = []
    """in place of device, as in ["cuda:0", "cuda:1"]"""
    scheduler: Annotated[str, Field(pattern=SCHEDULER_URLS)] | None = None
    """the URL of a `latsum scheduler`, for workers on other machines"""
    worker_wait: PositiveFloat | None = 600
    """how many seconds work may wait with no such worker alive; null for a queue"""
    checkpoint_seconds: NonNegativeFloat = 60
    """the most training that a crash can lose"""

    @property
    def processes(self) -> list[str]:
        """The device of each process on this machine."""
        if not self.devices:
            return [self.device] * self.workers
        count = max(self.workers, len(self.devices))
        return [self.devices[number % len(self.devices)] for number in range(count)]


class Recipe(Section):
    """All that decides a stage's result. Hashes are those of `content_hash`."""

    params: dict[str, dict[str, Any]]  # the declared keys alone
    architecture: str | None  # "module:Class", for a stage that serves any model
    code: dict[str, str]  # the digest of each file of the package that it reaches
    users_code: dict[str, str] = {}  # and of each file of the user's, by its module's path
    libraries: dict[str, str]  # their versions
    sources: dict[str, str | None]  # the hash of each of the user's files and folders
    inputs: dict[str, str | None]  # the hash of each earlier stage's output


class Launch(Section):
    recipe: Recipe
    runtime: Runtime
    # Where each source and input lies. Under `latsum prefill`, an input may lie in scratch.
    places: dict[str, str]
    places_stamp: str
    own_systems: dict[str, str]  # what each system of the user's imports

    def check_unchanged(self) -> None:
        """Call before keeping any work, so that scratch holds only what its name says."""
        for name in self.recipe.code:
            if not is_as_loaded(PACKAGE / name):
                raise LatsumError(f"Its code, {name}, changed while it ran.")
        if stamp(map(Path, self.places.values())) != self.places_stamp:
            raise LatsumError(f"An input changed while it ran: {' or '.join(self.places)}.")
