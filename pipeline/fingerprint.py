"""Start a stage in a scratch folder named by a hash of everything that its result depends on."""

import json
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

from latsum.errors import LatsumError
from latsum.pipeline.code import code_files
from latsum.pipeline.launch import Launch
from latsum.pipeline.params import Params
from latsum.pipeline.runtime import Runtime
from latsum.pipeline.scratch import SCRATCH_ROOT, Scratch
from latsum.pipeline.stage import Stage
from latsum.pipeline.stamps import PACKAGE, content_digest, stamp
from latsum.whole_files import write_whole


def declared_params(stage: Stage, params: Params) -> dict[str, dict[str, Any]]:
    return {key: params[key].part(section) for key, section in stage.section_types().items()}


def tracked_paths(stage: Stage, params: Params) -> Iterator[Path]:
    for reference in stage.tracked_paths:
        section, key = reference.strip("${}").split(".")
        yield Path(getattr(params[section], key))


def launched(stage: Stage, params: Params, unpublished: Mapping[str, Path] = {}) -> Stage:
    """The stage, ready to run. `unpublished` says where inputs lie that are still in scratch."""
    inputs = [*stage.input_paths(), *map(str, tracked_paths(stage, params))]
    places = {name: unpublished.get(name, Path(name)) for name in inputs}
    for name, place in places.items():
        if not place.exists():
            raise LatsumError(f"The stage {stage.label} needs {name}, which does not exist.")
    code = code_files(stage)
    launch = Launch(
        params=declared_params(stage, params),
        runtime=params.only(Runtime),
        places={name: str(place) for name, place in places.items()},
        places_stamp=stamp(places.values()),
        code=[str(file.relative_to(PACKAGE)) for file in code],
    )
    fingerprint = content_digest([*places.values(), *code], json.dumps(launch.params).encode())

    scratch = Scratch(SCRATCH_ROOT / stage.label / fingerprint)
    scratch.folder.mkdir(parents=True, exist_ok=True)
    scratch.forget_half_published(stage.output_paths())
    file = scratch.own_path("launch")
    write_whole(file, launch.model_dump_json(indent=2).encode())
    ready: Stage = stage.clone(launch_file=str(file), device=launch.runtime.processes[0])
    return ready
