from typing import Any

from pydantic import BaseModel, ConfigDict


class Section(BaseModel):
    """Typed settings. A misspelt key, or a value of the wrong type, is an error."""

    model_config = ConfigDict(extra="forbid", frozen=True, strict=True, allow_inf_nan=False)

    def part(self, base: type["Section"]) -> dict[str, Any]:
        """The values of the fields that come from `base`."""
        return self.model_dump(include=set(base.model_fields))
