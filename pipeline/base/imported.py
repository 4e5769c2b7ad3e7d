"""A section of `params.yaml` that names the user's own code, and gives it params."""

from typing import Any, Self

from pydantic import ConfigDict, JsonValue, model_validator

from latsum.importing import TARGET_FORM, is_target
from latsum.section import Section

IMPORT = "import"


class ImportedParams(Section):
    """A stage that declares one depends on all its keys, on its code and on its files."""

    model_config = ConfigDict(extra="allow")
    __pydantic_extra__: dict[str, JsonValue]

    files: list[str] = []
    """files and folders that the code reads; a change in one reruns it"""

    @model_validator(mode="after")
    def _names_code(self) -> Self:
        if not is_target(given := self.__pydantic_extra__.get(IMPORT)):
            raise ValueError(f"`{IMPORT}` should be {TARGET_FORM}, not {given!r}")
        return self

    @property
    def target(self) -> str:
        return str(self.__pydantic_extra__[IMPORT])

    @property
    def options(self) -> dict[str, Any]:
        """The keyword arguments of that code."""
        return {key: value for key, value in self.__pydantic_extra__.items() if key != IMPORT}
