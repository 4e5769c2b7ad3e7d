"""What every stage is: a Luigi task that declares its params, inputs and output to DVC."""

import json
from collections.abc import Mapping
from pathlib import Path
from typing import ClassVar, TypeVar

import luigi

from latsum.pipeline.runtime import Runtime
from latsum.pipeline.scratch import Scratch
from latsum.section import Section

SectionT = TypeVar("SectionT", bound=Section)


class Stage(luigi.Task):
    """In the class attributes, `{system}` and `{seed}` stand for this task's own."""

    name: ClassVar[str]
    sections: ClassVar[Mapping[str, type[Section]]] = {}
    inputs: ClassVar[Mapping[str, str]] = {}
    folder: ClassVar[str]
    # Inputs that the params name, as DVC spells them: "${section.key}".
    tracked_paths: ClassVar[tuple[str, ...]] = ()
    # Files of the package that it reads and does not import, as glob patterns.
    package_files: ClassVar[tuple[str, ...]] = ()

    # A stage with a system runs once for each seed that `runs` lists for it.
    system = luigi.StrParameter(default="")
    seed = luigi.StrParameter(default="")
    scratch_folder = luigi.StrParameter(default="")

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

    def path(self, name: str) -> Path:
        """Where a declared input lies."""
        return Path(self.fill(self.inputs[name]))

    @property
    def scratch(self) -> Scratch:
        return Scratch(Path(self.scratch_folder))

    def params(self, section: type[SectionT]) -> SectionT:
        """A declared section, as it was when the stage began. No other can be read."""
        keys = {declared: key for key, declared in self.section_types().items()}
        return section(**json.loads(self.scratch.params.read_bytes())[keys[section]])

    @property
    def runtime(self) -> Runtime:
        return Runtime.model_validate_json(self.scratch.runtime.read_bytes())

    def output(self) -> luigi.LocalTarget:
        return luigi.LocalTarget(self.scratch.finished)

    def run(self) -> None:
        with self.scratch.writing_outputs() as root:
            folder = root / self.fill(self.folder)
            folder.mkdir(parents=True)
            self.produce(folder)

    def on_failure(self, exception: BaseException) -> str:
        return self.scratch.record_failure(exception)
