from pydantic import Field, PositiveInt

from latsum.section import Section


class Runtime(Section):
    """Where the work runs. DVC does not track it."""

    device: str = Field(pattern=r"^(auto|cpu|cuda(:\d+)?)$")
    workers: PositiveInt
