from typing import Annotated, Any

from pydantic import AfterValidator, Field, create_model

from latsum.pipeline.systems import SYSTEM_STAGES
from latsum.section import Section


def _distinct(seeds: list[int]) -> list[int]:
    if len(set(seeds)) < len(seeds):
        raise ValueError("a seed is listed twice")
    return seeds


Seeds = Annotated[list[Annotated[int, Field(ge=0, lt=2**31)]], AfterValidator(_distinct)]

# Every project has these. Any other may be absent from an older one, and is then off.
_REQUIRED = ("lead3", "oracle", "extract", "latent", "latent_tuned", "latent_compress")
_FIELDS: dict[str, Any] = {
    name: (Seeds, ... if name in _REQUIRED else []) for name in SYSTEM_STAGES
}
_EverySystem: Any = create_model("EverySystem", __base__=Section, **_FIELDS)


class Runs(_EverySystem, Section):  # type: ignore[misc]
    """Each system's seeds, in the order of the table. An empty list switches a system off."""
