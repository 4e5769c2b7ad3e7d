"""What makes each stage's result, and the two files that say so.

`code.yaml` tells DVC what would make it now. A record tells every reader what really made it.
"""

import json
from collections.abc import Mapping
from pathlib import Path

from pydantic import ValidationError

from latsum import __version__
from latsum.errors import LatsumError
from latsum.models.catalog import ARCHITECTURES
from latsum.pipeline.base.files import content_hash, md5
from latsum.pipeline.base.launch import Recipe
from latsum.pipeline.base.scratch import HASH_MEMO
from latsum.pipeline.base.stage import Stage
from latsum.pipeline.code import code_of
from latsum.pipeline.params import Params
from latsum.pipeline.systems import SYSTEMS
from latsum.pipeline.users_code import UsersModule, modules_of
from latsum.section import Section
from latsum.whole_files import write_whole

CODE_FILE = Path("code.yaml")
FORMAT_VERSION = 1
_HEADER = "# Written by latsum: a digest of each stage's code, libraries, params and sources.\n"


class Record(Section):
    format_version: int = FORMAT_VERSION
    latsum: str = __version__
    recipe: Recipe
    outputs: dict[str, str | None]  # their hashes

    def as_text(self) -> str:
        return self.model_dump_json(indent=2) + "\n"


def read_record(file: Path) -> Record | None:
    """None if it is missing or damaged."""
    try:
        fields = json.loads(file.read_bytes())
        if fields["format_version"] > FORMAT_VERSION:
            raise LatsumError(f"{file} was written by a later latsum. Upgrade to read it.")
        return Record.model_validate(fields)
    except (FileNotFoundError, ValidationError, ValueError, KeyError, TypeError):
        return None


def declared_params(stage: Stage, params: Params) -> dict[str, dict[str, object]]:
    sections = {name: params.values(name) for name in stage.param_keys()}
    whole = ["runs", *stage.imported_sections()]  # the user chooses their keys
    return {
        name: {key: sections[name][key] for key in (sections[name] if name in whole else keys)}
        for name, keys in stage.param_keys().items()
    }


def source_paths(stage: Stage, params: Params) -> dict[str, str]:
    """The user's files and folders that it reads, and the param that names each."""
    places = (source.split(".") for source in stage.sources)
    named = {getattr(params[section], key): f"{section}.{key}" for section, key in places}
    return named | stage.watched_paths(declared_params(stage, params))


def users_modules(stage: Stage, params: Params, root: Path = Path()) -> dict[str, UsersModule]:
    found = (modules_of(params[name].target, root) for name in stage.imported_sections())
    return {name: module for each in found for name, module in each.items()}


def recipe_of(
    stage: Stage, params: Params, inputs: Mapping[str, Path], root: Path = Path()
) -> Recipe:
    """As things are now. `inputs` says where each input lies within `root`."""
    architecture = _architecture(stage) if stage.takes_architecture else stage.named_code()
    memo = root / HASH_MEMO
    code = code_of(stage, architecture, memo)
    return Recipe(
        params=declared_params(stage, params),
        architecture=architecture,
        code=code.files,
        users_code={name: own.digest for name, own in users_modules(stage, params, root).items()},
        libraries=code.libraries,
        sources={path: content_hash(root / path, memo) for path in source_paths(stage, params)},
        inputs={path: content_hash(root / place, memo) for path, place in inputs.items()},
    )


def _architecture(stage: Stage) -> str:
    name = SYSTEMS[stage.system].architecture
    if name not in ARCHITECTURES:
        raise LatsumError(f"models/catalog.py has no architecture {name!r}, for {stage.system}.")
    return ARCHITECTURES[name]


def digest(recipe: Recipe, *, with_inputs: bool = False) -> str:
    """DVC hashes the inputs itself, when it comes to the stage."""
    fields = recipe.model_dump(exclude=None if with_inputs else {"inputs"})
    return md5(json.dumps(fields, sort_keys=True).encode()).hexdigest()[:16]


def write_digests(digests: Mapping[str, str], file: Path = CODE_FILE) -> None:
    text = _HEADER + "".join(f'{title}: "{value}"\n' for title, value in digests.items())
    if not file.exists() or file.read_bytes() != text.encode():
        write_whole(file, text.encode())
