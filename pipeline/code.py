"""The files that a stage's result depends on: its module's import closure."""

import ast
from functools import cache
from pathlib import Path

from latsum.pipeline.stage import Stage
from latsum.pipeline.stamps import PACKAGE

# These move data or report faults, and change no result.
PLUMBING = {
    "latsum.errors",
    "latsum.section",
    "latsum.whole_files",
    "latsum.models.nn.checkpoint",
    "latsum.pipeline.sharding",
    "latsum.pipeline.stage",
    "latsum.pipeline.systems",
}


def code_files(stage: Stage) -> list[Path]:
    """Files, since `__pycache__` would make a folder look changed."""
    found = {file for pattern in stage.package_files for file in PACKAGE.glob(pattern)}
    # A base class counts even where only the plumbing imports it.
    pending = [base.__module__ for base in type(stage).__mro__]
    pending += map(stage.fill, stage.modules)
    while pending:
        module = pending.pop()
        source = _source_file(module)
        if source and source not in found and module not in PLUMBING:
            found.add(source)
            imports, data_files = _references(source)
            pending += imports
            found.update(data_files)
    return sorted(found)


def _source_file(module: str) -> Path | None:
    """Packages have none: their `__init__.py` holds only a docstring."""
    package, *parts = module.split(".")
    if package != "latsum" or not parts:
        return None
    source = PACKAGE.joinpath(*parts).with_suffix(".py")
    return source if source.is_file() else None


@cache
def _references(source: Path) -> tuple[list[str], list[Path]]:
    """The modules that a file imports, inside functions too, and the Perl modules that it names."""
    text = source.read_text(encoding="utf-8")
    imports = []
    for node in ast.walk(ast.parse(text)):
        if isinstance(node, ast.Import):
            imports += [alias.name for alias in node.names]
        elif isinstance(node, ast.ImportFrom) and node.module:
            imports += [node.module, *(f"{node.module}.{alias.name}" for alias in node.names)]
    return imports, [file for file in source.parent.glob("*.pm") if file.stem in text]
