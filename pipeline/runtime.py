from typing import Annotated

from pydantic import Field, NonNegativeFloat, PositiveFloat, PositiveInt

from latsum.section import Section

DEVICE_NAMES = r"^(auto|cpu|cuda(:\d+)?)$"
SCHEDULER_URLS = r"^https?://"
Device = Annotated[str, Field(pattern=DEVICE_NAMES)]


class Runtime(Section):
    """Where the work runs. DVC does not track it."""

    device: Device
    workers: PositiveInt
    devices: list[Device] = []
    scheduler: Annotated[str, Field(pattern=SCHEDULER_URLS)] | None = None
    worker_wait: PositiveFloat = 600
    checkpoint_seconds: NonNegativeFloat = 60

    @property
    def processes(self) -> list[str]:
        """The device of each process on this machine."""
        if not self.devices:
            return [self.device] * self.workers
        count = max(self.workers, len(self.devices))
        return [self.devices[number % len(self.devices)] for number in range(count)]
