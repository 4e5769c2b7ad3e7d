"""What every stage is: a Luigi task that declares its params, inputs and output to DVC."""

from collections.abc import Mapping, Sequence
from functools import cached_property
from pathlib import Path
from typing import ClassVar, NoReturn, TypeVar

import luigi

from latsum.pipeline.launch import Launch
from latsum.pipeline.scratch import Scratch
from latsum.section import Section

SectionT = TypeVar("SectionT", bound=Section)


class Stage(luigi.Task):
    """In the class attributes, `{system}` and `{seed}` stand for this task's own."""

    name: ClassVar[str]
    # To read only some of a section's keys, name a class that has just those.
    sections: ClassVar[Mapping[str, type[Section]]] = {}
    inputs: ClassVar[Mapping[str, str]] = {}
    folder: ClassVar[str]
    # Inputs that the params name, as DVC spells them: "${section.key}".
    tracked_paths: ClassVar[tuple[str, ...]] = ()
    # Files of the package that it reads and does not import, as glob patterns.
    package_files: ClassVar[tuple[str, ...]] = ()
    # Modules that it imports by name, as it does to load a model of any kind.
    modules: ClassVar[tuple[str, ...]] = ()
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

    def fill(self, template: str) -> str:
        return template.format(system=self.system, seed=self.seed)

    @property
    def label(self) -> str:
        """The stage's name in DVC."""
        return self.fill(self.name) + (f"@{self.seed}" if self.system else "")

    def section_types(self) -> dict[str, type[Section]]:
        return {self.fill(key): section for key, section in self.sections.items()}

    def input_paths(self) -> list[str]:
        return [self.fill(template) for template in self.inputs.values()]

    def output_paths(self) -> list[str]:
        return [self.fill(self.folder)]

    @cached_property
    def launch(self) -> Launch:
        return Launch.model_validate_json(Path(self.launch_file).read_bytes())

    @property
    def scratch(self) -> Scratch:
        return Scratch(Path(self.launch_file).parent)

    def path(self, name: str) -> Path:
        """Where a declared input lies."""
        return Path(self.launch.places[self.fill(self.inputs[name])])

    def params(self, section: type[SectionT]) -> SectionT:
        """A declared section, as it was when the stage began. No other can be read."""
        keys = {declared: key for key, declared in self.section_types().items()}
        return section(**self.launch.params[keys[section]])

    def requires(self) -> Sequence[luigi.Task]:
        """Only its own shards. DVC decides what is stale, so Luigi never hears of other stages."""
        return []

    def output(self) -> luigi.LocalTarget:
        return luigi.LocalTarget(self.scratch.finished)

    def run(self) -> None:
        with self.scratch.writing_outputs() as root:
            folder = root / self.fill(self.folder)
            folder.mkdir(parents=True)
            self.produce(folder)
            self.launch.check_unchanged()

    def on_failure(self, exception: BaseException) -> NoReturn:
        """Luigi would log it, and go on to the next shard."""
        raise exception
