"""What every stage is: a Luigi task that declares its params, inputs and output."""

import pkgutil
from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property
from pathlib import Path
from typing import Any, ClassVar, NamedTuple, NoReturn, TypeVar

import luigi
import pyarrow as pa

from latsum.errors import LatsumError
from latsum.pipeline.base.imported import ImportedParams
from latsum.pipeline.base.launch import Launch
from latsum.pipeline.base.scratch import Scratch
from latsum.pipeline.base.tables import split_file, stream_column
from latsum.section import Section
from latsum.whole_files import naming_failed_writes

SectionT = TypeVar("SectionT", bound=Section)
ModelT = TypeVar("ModelT")


class OfSystem(NamedTuple):
    """An input that another system makes, for the same seed."""

    stage: type["Stage"]
    system: str


class OfEverySystem(NamedTuple):
    """An input that holds the outputs of this kind of stage, for every system and seed."""

    stage: type["Stage"]
    side_output: str | None = None


class SideOutput(NamedTuple):
    stage: type["Stage"]
    name: str


Inputs = Mapping[str, "type[Stage] | OfSystem | OfEverySystem | SideOutput"]


class Stage(luigi.Task):
    """In the class attributes, `{system}` and `{seed}` stand for this task's own."""

    name: ClassVar[str]
    # To read only some of a section's keys, name a class that has just those.
    sections: ClassVar[Mapping[str, type[Section]]] = {}
    # The stages whose outputs it reads. To name one here does not make its code this stage's.
    inputs: ClassVar[Inputs] = {}
    folder: ClassVar[str]
    # Its other files or folders, by name. They lie apart, so that `folder` reads as one table.
    side_outputs: ClassVar[Mapping[str, str]] = {}
    # The params that name a file or folder of the user's, as "section.key".
    sources: ClassVar[tuple[str, ...]] = ()
    # Files of the package that it reads and does not import, as glob patterns.
    package_files: ClassVar[tuple[str, ...]] = ()
    # Whether it works with whatever model its system names, through `model_class`.
    takes_architecture: ClassVar[bool] = False
    # Whether `produce` is worth handing to a worker on another machine.
    is_heavy: ClassVar[bool] = False

    # A stage with a system runs once for each seed that `runs` lists for it.
    system = luigi.StrParameter(default="")
    seed = luigi.StrParameter(default="")
    # These two are set when it runs. The file lies in its scratch.
    launch_file = luigi.StrParameter(default="")
    device = luigi.StrParameter(default="cpu")

    def produce(self, folder: Path) -> None:
        """Write the stage's files into `folder`, which is moved into place afterwards."""
        raise NotImplementedError

    # What it declares.

    def fill(self, template: str) -> str:
        return template.format(system=self.system, seed=self.seed)

    @property
    def entry(self) -> str:
        """Its name in `dvc.yaml`, which all its seeds share."""
        return self.fill(self.name)

    @property
    def title(self) -> str:
        """Its name in `code.yaml`."""
        return self.entry

    @property
    def label(self) -> str:
        """Its name on DVC's command line."""
        return self.title + (f"@{self.seed}" if self.system else "")

    def section_types(self) -> dict[str, type[Section]]:
        return {self.fill(name): section for name, section in self.sections.items()}

    def param_keys(self) -> dict[str, list[str]]:
        return {name: list(section.model_fields) for name, section in self.section_types().items()}

    def named_code(self) -> str | None:
        """Code of the package that it reaches by a name and not by an import, as "module:Class"."""
        return None

    def imported_sections(self) -> list[str]:
        types = self.section_types()
        return [name for name, section in types.items() if issubclass(section, ImportedParams)]

    def watched_paths(self, declared: Mapping[str, Mapping[str, Any]]) -> dict[str, str]:
        """More files of the user's, and the param that names each. Only `code.yaml` tells DVC."""
        sections = self.imported_sections()
        return {path: f"{name}.files" for name in sections for path in declared[name]["files"]}

    def check_imported(self, found: Any, params: ImportedParams) -> None:
        """Raise if what a section imports does not suit this stage. It is asked before any runs."""

    def input_path(self, name: str) -> str:
        match self.inputs[name]:
            case OfSystem(stage, system):
                return stage.folder.format(system=system, seed=self.seed)
            case OfEverySystem(stage, side):
                return (stage.side_outputs[side] if side else stage.folder).partition("/{")[0]
            case SideOutput(stage, side):
                return self.fill(stage.side_outputs[side])
            case stage:
                return self.fill(stage.folder)

    def input_paths(self) -> list[str]:
        return list(map(self.input_path, self.inputs))

    def output_paths(self) -> list[str]:
        return [self.fill(self.folder), *map(self.side_path, self.side_outputs)]

    def side_path(self, name: str) -> str:
        return self.fill(self.side_outputs[name])

    @property
    def record_path(self) -> str:
        """No stage depends on it, so a result that is the same again stops the cascade."""
        return f"data/records/{self.label}.json"

    # What it may read while it runs.

    @cached_property
    def launch(self) -> Launch:
        return Launch.model_validate_json(Path(self.launch_file).read_bytes())

    @property
    def scratch(self) -> Scratch:
        return Scratch(Path(self.launch_file).parent)

    def params(self, section: type[SectionT]) -> SectionT:
        """A declared section or a part of one, as it was when the stage began."""
        names = {declared: name for name, declared in self.section_types().items()}
        (name,) = (
            [names[section]]
            if section in names
            else [name for declared, name in names.items() if issubclass(declared, section)]
        )
        values = self.launch.recipe.params[name]
        keys = values if issubclass(section, ImportedParams) else section.model_fields
        return section(**{key: values[key] for key in keys})

    def path(self, name: str) -> Path:
        """Where a declared input lies."""
        return Path(self.launch.places[self.input_path(name)])

    def stream(self, name: str, split: str, column: str) -> Iterator[Any]:
        """A column of an input that has a table for each split."""
        return stream_column(split_file(self.path(name), split), column)

    def beside(self, folder: Path, name: str) -> Path:
        """Where to write a side output, given the folder that `produce` was given."""
        depth = len(Path(self.fill(self.folder)).parts)
        place = folder.parents[depth - 1] / self.side_path(name)
        place.parent.mkdir(parents=True, exist_ok=True)
        return place

    def labelled(self, table: pa.Table, split: str, row: str = "") -> pa.Table:
        """With the columns that tell its rows from those of the other files in `data/STAGE`."""
        labels: dict[str, object] = {"split": split}
        if self.system in Path(self.fill(self.folder)).parts[2:]:
            labels["system"] = row or self.system
        if self.seed:
            labels["seed"] = int(self.seed)
        for name, value in labels.items():
            table = table.append_column(name, pa.repeat(value, len(table)))
        return table

    def model_class(self, base: type[ModelT]) -> type[ModelT]:
        kind: type = pkgutil.resolve_name(str(self.launch.recipe.architecture))
        if not issubclass(kind, base):
            raise LatsumError(f"{self.system} needs a {base.__name__}, which {kind} is not.")
        return kind

    def needs_own_host(self) -> bool:
        """Whether it reads what only the run's machine may reach: the user's files, or the web."""
        return not self.inputs

    # What Luigi calls.

    def requires(self) -> Sequence[luigi.Task]:
        """Only its own shards. DVC decides what is stale, so Luigi never hears of other stages."""
        return []

    def output(self) -> luigi.LocalTarget:
        return luigi.LocalTarget(self.scratch.finished)

    def run(self) -> None:
        with naming_failed_writes(self.fill(self.folder)), self.scratch.writing_outputs() as root:
            folder = root / self.fill(self.folder)
            folder.mkdir(parents=True)
            self.produce(folder)
            self.launch.check_unchanged()

    def on_failure(self, exception: BaseException) -> NoReturn:
        """Luigi would log it, and go on to the next shard."""
        raise exception

    def finish_here(self) -> None:
        """Do whatever is left of its work in this process."""
        luigi.build([self], local_scheduler=True, log_level="CRITICAL")
        # Luigi's own verdict can be True with work undone, so look at the result.
        if not self.complete():
            raise LatsumError("Luigi left it unfinished.")
