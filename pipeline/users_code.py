"""The user's code that an `import` reaches: its digest, and loading exactly that version."""

import ast
import sys
from contextlib import suppress
from functools import cache
from importlib.machinery import ModuleSpec, all_suffixes
from importlib.util import cache_from_source
from pathlib import Path
from typing import Any, NamedTuple

from latsum.errors import LatsumError
from latsum.importing import import_target
from latsum.pipeline.base.files import md5
from latsum.pipeline.base.stage import Stage
from latsum.pipeline.syntax import imports_in, parse, syntax_digest

_INSTALL_FOLDERS = {"site-packages", "dist-packages"}


class UsersModule(NamedTuple):
    name: str
    file: Path
    digest: str


# What this process has loaded. A worker outlives an edit, and serves several copies of a project.
_loaded: dict[str, tuple[Path, str]] = {}


def modules_of(target: str, root: Path = Path()) -> dict[str, UsersModule]:
    """The module, and those of the user's that it imports at any depth, by their paths.

    The user's are the target's own package, and whatever pip has not copied into place: the
    project's files and editable installs. Nothing is run. Empty if the module is not found.
    """
    first = target.partition(":")[0]
    found, seen = {}, set()
    pending = [first] if _file_of(first, root) else []
    while pending:
        if not (name := pending.pop()) or name in seen:
            continue
        seen.add(name)
        pending.append(name.rpartition(".")[0])
        top, file = name.partition(".")[0], _file_of(name, root)
        if file is None or (top != first.partition(".")[0] and _is_library(top, file)):
            continue
        parts = name.split(".")
        package = parts if file.stem == "__init__" else parts[:-1]
        digest, imports = _read(file, file.read_bytes(), tuple(package))
        found["/".join([*package, file.name])] = UsersModule(name, file, digest)
        pending += imports
    return dict(sorted(found.items()))


def require_module(target: str, section: str) -> None:
    if not _file_of(module := target.partition(":")[0], Path()):
        raise LatsumError(
            f"{section}.import names {target}, but the project has no "
            f"{module.replace('.', '/')}.py, and no such module is installed."
        )


def load_for(stage: Stage, section: str) -> Any:
    """What a declared section imports, in the version that the stage's recipe names."""
    recipe = stage.launch.recipe
    target = recipe.params[section]["import"]
    require_module(target, section)
    found = load_current(target)
    for path, module in modules_of(target).items():
        if recipe.users_code.get(path) != module.digest:
            raise LatsumError(f"Its code, {module.file}, is not what the run began with.")
    return found


def load_current(target: str) -> Any:
    """What the target names, from its files as they are now."""
    modules = modules_of(target).values()
    states = {module.name: (module.file.absolute(), module.digest) for module in modules}
    if any(_loaded.get(name, state) != state for name, state in states.items()):
        for name in _loaded:  # all, since one may hold what it took from another
            sys.modules.pop(name, None)
        _loaded.clear()
    for module in modules:
        # Python trusts bytecode whose source has the same size and second as before.
        if module.name not in _loaded and not _is_installed(module.file):
            with suppress(OSError):
                Path(cache_from_source(module.file)).unlink()
    _loaded.update({name: state for name, state in states.items() if not _is_ours(name)})
    return import_target(target)


def _is_ours(module: str) -> bool:
    return module.partition(".")[0] == "latsum"


def _is_installed(file: Path) -> bool:
    return not _INSTALL_FOLDERS.isdisjoint(file.parts)


def _is_library(top: str, file: Path) -> bool:
    return _is_ours(top) or _is_installed(file)


def _file_of(module: str, root: Path) -> Path | None:
    """Where Python would find it from `root`. To ask Python itself would run its packages."""
    top, *inner = module.split(".")
    places = [root / top]
    if not _file_at(root / top):
        if top in sys.stdlib_module_names:
            return None
        if spec := _installed_spec(top):
            folders = list(map(Path, spec.submodule_search_locations or []))
            if not spec.has_location:  # folders without __init__.py, which add up
                places += folders
            else:
                places = folders or [Path(str(spec.origin)).with_name(top)]
    return next(filter(None, (_file_at(place.joinpath(*inner)) for place in places)), None)


def _installed_spec(top: str) -> ModuleSpec | None:
    return next(filter(None, (finder.find_spec(top, None) for finder in sys.meta_path)), None)


def _file_at(place: Path) -> Path | None:
    files = [place / "__init__.py", *(Path(f"{place}{suffix}") for suffix in all_suffixes())]
    return next(filter(Path.is_file, files), None)


@cache
def _read(file: Path, content: bytes, package: tuple[str, ...]) -> tuple[str, list[str]]:
    """Its digest and its imports."""
    if file.suffix != ".py":
        return md5(content).hexdigest()[:12], []
    tree = parse(file, content)
    return syntax_digest(tree), sorted(set(imports_in(ast.walk(tree), list(package))))
