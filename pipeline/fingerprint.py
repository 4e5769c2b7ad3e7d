"""One hash of everything that a stage's result depends on."""

import hashlib
import json
from collections.abc import Iterator
from pathlib import Path

from latsum.errors import LatsumError
from latsum.pipeline.code import code_files
from latsum.pipeline.params import Params
from latsum.pipeline.stage import Stage


def declared_params(stage: Stage, params: Params) -> str:
    return json.dumps({key: params[key].model_dump() for key in stage.section_types()}, indent=2)


def tracked_paths(stage: Stage, params: Params) -> Iterator[Path]:
    for reference in stage.tracked_paths:
        section, key = reference.strip("${}").split(".")
        yield Path(getattr(params[section], key))


def fingerprint(stage: Stage, params: Params) -> str:
    digest = hashlib.blake2b(declared_params(stage, params).encode(), digest_size=12)
    for root in [
        *map(Path, stage.input_paths()),
        *tracked_paths(stage, params),
        *code_files(stage),
    ]:
        if not root.exists():
            raise LatsumError(f"The stage {stage.label} needs {root}, which does not exist.")
        for path in sorted(root.rglob("*")) if root.is_dir() else [root]:
            if path.is_file():
                digest.update(bytes(path.relative_to(root)))
                with path.open("rb") as file:
                    digest.update(hashlib.file_digest(file, "blake2b").digest())
    return digest.hexdigest()
