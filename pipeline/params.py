"""Read and check `params.yaml`."""

import difflib
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import Any, TypeVar

from pydantic import ValidationError
from ruamel.yaml import YAML
from ruamel.yaml.error import YAMLError

from latsum.errors import LatsumError
from latsum.pipeline.graph import STAGES, check_runs
from latsum.pipeline.runs import Runs
from latsum.pipeline.runtime import Runtime
from latsum.section import Section

PARAMS_FILE = Path("params.yaml")


def _section_types() -> dict[str, type[Section]]:
    """A section has the keys of all the classes by which stages read it."""
    widest: dict[str, type[Section]] = {}
    for stage in STAGES:
        for key, section in stage.section_types().items():
            if issubclass(section, known := widest.get(key, Section)):
                widest[key] = section
            elif not section.model_fields.keys() <= known.model_fields.keys():
                widest[key] = type(key, (known, section), {})
    return widest


SECTION_TYPES: dict[str, type[Section]] = {**_section_types(), "runtime": Runtime}

SectionT = TypeVar("SectionT", bound=Section)


class Params(dict[str, Section]):
    """Every section, by its key."""

    def only(self, section: type[SectionT]) -> SectionT:
        (found,) = (values for values in self.values() if isinstance(values, section))
        return found


def read_yaml(path: Path, *, comments: bool = True) -> dict[str, Any]:
    """YAML 1.2, as DVC reads it: `1e-3` is a number and `no` is text. Comments cost time."""
    if not path.exists():
        raise LatsumError(f"There is no {path} here. Go to a project, or make one: latsum init DIR")
    try:
        document = YAML(typ="rt" if comments else "safe").load(path)
    except YAMLError as error:
        # The C parser, which DVC uses too, wants quotes around a URL that stands in braces.
        hint = "\nQuote that value, or run `latsum sync`." if "unexpected ':'" in str(error) else ""
        raise LatsumError(f"{path} is not valid YAML: {error}{hint}") from error
    if not isinstance(document, dict):
        raise LatsumError(f"{path} should hold sections, such as `runs:`.")
    return document


def load_params(path: Path = PARAMS_FILE) -> Params:
    return check_params(read_yaml(path, comments=False))


def check_params(document: Mapping[str, Any]) -> Params:
    params = Params()
    problems = [_unknown(key, SECTION_TYPES) for key in document if key not in SECTION_TYPES]
    for key, section in SECTION_TYPES.items():
        try:
            params[key] = section.model_validate(document.get(key, {}))
        except ValidationError as error:
            problems += _describe(key, error) if key in document else [f"{key}: missing"]
    if problems:
        raise LatsumError("\n  ".join([f"{PARAMS_FILE} needs mending:", *problems]))
    check_runs(params.only(Runs))
    return params


def _describe(key: str, error: ValidationError) -> Iterator[str]:
    for problem in error.errors():
        place = ".".join(map(str, [key, *problem["loc"]]))
        if problem["type"] == "extra_forbidden":
            yield f"{key}.{_unknown(problem['loc'][0], SECTION_TYPES[key].model_fields)}"
        elif problem["type"] == "missing":
            yield f"{place}: missing"
        elif problem["type"] == "model_type":
            yield f"{place}: should be a section of keys and values"
        else:
            value = f", not {problem['input']!r}" if problem["loc"] else ""
            yield f"{place}: {problem['msg'].removeprefix('Value error, ')}{value}"


def _unknown(key: object, known: Iterable[str]) -> str:
    close = difflib.get_close_matches(str(key).lower(), list(known), n=1)
    return f"{key}: unknown key" + (f". Did you mean `{close[0]}`?" if close else "")
