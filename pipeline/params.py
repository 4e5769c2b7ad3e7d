"""Read and check `params.yaml`. Each section's keys, types and defaults stand in one class."""

import difflib
import re
from collections.abc import Collection, Iterable, Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any, TypeVar

from pydantic import AfterValidator, Field, TypeAdapter, ValidationError
from ruamel.yaml import YAML
from ruamel.yaml.error import YAMLError

from latsum.errors import LatsumError
from latsum.pipeline.base.imported import IMPORT, ImportedParams
from latsum.pipeline.base.launch import Runtime
from latsum.pipeline.base.stage import Stage
from latsum.pipeline.graph import STAGES, Runs, active_stages, check_runs, resolve, templates
from latsum.pipeline.stages.corpus.download import DownloadParams
from latsum.pipeline.stages.corpus.oracle import OracleParams
from latsum.pipeline.stages.corpus.tokenize import TokenizeParams
from latsum.pipeline.stages.evaluation.measure_params import (
    MODEL_SECTIONS,
    MetricsParams,
    SampleParams,
    metric_fault,
)
from latsum.pipeline.stages.evaluation.report import ReportParams
from latsum.pipeline.stages.evaluation.score import RougeParams
from latsum.pipeline.stages.summaries.params import PredictParams
from latsum.pipeline.systems import SYSTEMS, own_system, with_own
from latsum.section import Section

PARAMS_FILE = Path("params.yaml")
DVC_FILE = Path("dvc.yaml")


class ScoreParams(SampleParams, MetricsParams, RougeParams):
    pass


# Beside `runs`, in the order of the file.
SECTIONS: dict[str, type[Section]] = {
    "download": DownloadParams,
    "tokenize": TokenizeParams,
    "oracle": OracleParams,
    **{name: resolve(kind) for system in SYSTEMS.values() for name, kind in system.params.items()},
    "predict": PredictParams,
    "score": ScoreParams,
    **MODEL_SECTIONS,
    "report": ReportParams,
    "runtime": Runtime,
}

_TAKEN_PREFIXES = ("rank_", "predict_", "score_", "measure_", "outside_")

SectionT = TypeVar("SectionT", bound=Section)


def _distinct(seeds: list[int]) -> list[int]:
    if len(set(seeds)) < len(seeds):
        raise ValueError("a seed is listed twice")
    return seeds


_Seeds = Annotated[list[Annotated[int, Field(ge=0, lt=2**31)]], AfterValidator(_distinct)]
_RUNS = TypeAdapter(dict[str, _Seeds])


@dataclass(frozen=True)
class Params:
    """With a default for whatever the file leaves out."""

    runs: Runs  # every system's, in the order of the table
    sections: Mapping[str, Section]

    def __getitem__(self, name: str) -> Any:
        return self.sections[name]

    @property
    def imported(self) -> dict[str, ImportedParams]:
        """The sections that name the user's code."""
        return {name: own for name, own in self.sections.items() if isinstance(own, ImportedParams)}

    @property
    def own_systems(self) -> dict[str, str]:
        """What each system of the user's imports."""
        return {name: own.target for name, own in self.imported.items() if name in self.runs}

    def templates(self) -> list[Stage]:
        return templates(with_own(self.own_systems))

    def active_stages(self) -> list[Stage]:
        return active_stages(self.runs, self.templates(), self["score"].metrics)

    def only(self, section: type[SectionT]) -> SectionT:
        (found,) = (values for values in self.sections.values() if isinstance(values, section))
        return found

    def values(self, name: str) -> Mapping[str, Any]:
        return self.runs if name == "runs" else self.sections[name].model_dump(mode="json")


def read_yaml(path: Path, *, comments: bool = False) -> dict[str, Any]:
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
        raise LatsumError(f"{path} should hold keys and values, and does not.")
    return document


def load_params(path: Path = PARAMS_FILE) -> Params:
    document = read_yaml(path)
    others = document.keys() - {"runs", *SECTIONS}
    return check_params(document, _users_sections(path.parent, others) if others else ())


def check_params(document: Mapping[str, Any], users_sections: Collection[str] = ()) -> Params:
    listed = document["runs"] if isinstance(document.get("runs"), dict) else {}
    imported: dict[str, type[Section]] = {
        name: _imported_section(name, str(values[IMPORT])) if name in listed else ImportedParams
        for name, values in document.items()
        if isinstance(values, dict) and IMPORT in values and name not in ("runs", *SECTIONS)
        if name in listed or name not in users_sections
    }
    systems = dict.fromkeys([*SYSTEMS, *(name for name in listed if name in imported)])
    known = ["runs", *SECTIONS, *imported, *users_sections]
    hint = (
        "A section of your own needs a stage in dvc.yaml that lists it under `params`, "
        f"or the key `{IMPORT}`."
    )
    problems = [_unknown(name, known, hint) for name in document if name not in known]
    problems += filter(None, map(_name_fault, imported))
    runs, sections = {}, {}
    try:
        runs = _RUNS.validate_python(document.get("runs"), strict=True)
        hint = f"A system of your own needs a section of that name, with the key `{IMPORT}`."
        problems += [f"runs.{_unknown(key, systems, hint)}" for key in runs if key not in systems]
    except ValidationError as error:
        problems += _describe("runs", error)
    for name, section in (SECTIONS | imported).items():
        try:
            sections[name] = section.model_validate(document.get(name, {}))
        except ValidationError as error:
            problems += _describe(name, error)
    measures = [name for name in imported if name not in listed]
    for metric in getattr(sections.get("score"), "metrics", []):
        problems += filter(None, [metric_fault(metric, measures)])
    if problems:
        raise LatsumError("\n  ".join([f"{PARAMS_FILE} needs mending:", *problems]))
    params = Params({name: runs.get(name, []) for name in systems}, sections)
    check_runs(params.runs)
    return params


def _imported_section(system: str, target: str) -> type[Section]:
    section: type[Section] = resolve(own_system(system, target).params[system])
    return section


def _name_fault(name: object) -> str | None:
    """It becomes the name of folders, stages and a row of the table."""
    if not (isinstance(name, str) and re.fullmatch(r"[a-z][a-z0-9_]{0,59}", name)):
        return f"{name}: name it with lower-case letters, digits and _, starting with a letter"
    is_taken = name in ("code", "references", *SYSTEMS, *(stage.title for stage in STAGES))
    if is_taken or name.startswith(_TAKEN_PREFIXES):
        return f"{name}: latsum has a stage or a row of that name, or may have. Choose another"
    return None


def _users_sections(project: Path, names: Collection[Any]) -> list[Any]:
    """Those of the names that a stage of the user's own lists as a param, or uses as `${name}`."""
    files = [*project.glob(DVC_FILE.name), *project.glob(f"*/{DVC_FILE}")]
    texts = [text for file in files for text in _texts(read_yaml(file))]
    listed = {text for file in files for text in _texts(read_yaml(file), under="params")}
    return [
        name
        for name in names
        if any(str(name) == key.partition(".")[0] for key in listed)
        or any(f"${{{name}{end}" in text for text in texts for end in ".[}")
    ]


def _texts(node: object, under: str | None = None) -> Iterator[str]:
    """The strings in a YAML document: all, or those that lie under a key."""
    if isinstance(node, dict):
        for key, value in node.items():
            yield from _texts(value, None if key == under else under)
    elif isinstance(node, list):
        for item in node:
            yield from _texts(item, under)
    elif isinstance(node, str) and under is None:
        yield node


def _describe(name: str, error: ValidationError) -> Iterator[str]:
    for problem in error.errors():
        place = ".".join(map(str, [name, *problem["loc"]]))
        if problem["type"] == "extra_forbidden":
            yield f"{name}.{_unknown(problem['loc'][0], SECTIONS[name].model_fields)}"
        elif problem["type"] in ("model_type", "dict_type"):
            yield f"{place}: should be a section of keys and values"
        else:
            value = f", not {problem['input']!r}" if problem["loc"] else ""
            yield f"{place}: {problem['msg'].removeprefix('Value error, ')}{value}"


def _unknown(key: object, known: Iterable[str], otherwise: str = "") -> str:
    close = difflib.get_close_matches(str(key).lower(), list(map(str, known)), n=1)
    return f"{key}: unknown key. {f'Did you mean `{close[0]}`?' if close else otherwise}".strip()
