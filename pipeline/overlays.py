"""Presets are overlays that are written into `params.yaml`, whose comments stay."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from latsum.errors import LatsumError
from latsum.pipeline.migration import add_missing_params
from latsum.pipeline.params import load_params, read_yaml
from latsum.pipeline.params_text import as_text
from latsum.whole_files import write_whole

PRESETS_FOLDER = Path(__file__).parent / "presets"


def preset_file(name: str) -> Path:
    presets = {file.stem: file for file in sorted(PRESETS_FOLDER.glob("*.yaml"))}
    if name not in presets:
        raise LatsumError(f"There is no preset `{name}`. Choose from: {', '.join(presets)}.")
    return presets[name]


def read_preset(name: str) -> dict[str, dict[str, Any]]:
    own = read_yaml(preset_file(name))
    base = read_preset(own.pop("extends")) if "extends" in own else {}
    return {key: {**base.get(key, {}), **own.get(key, {})} for key in [*base, *own]}


def apply_preset(name: str, params_file: Path) -> list[str]:
    return apply_overlay(read_preset(name), params_file)


def apply_overlay(overlay: Mapping[str, Mapping[str, Any]], params_file: Path) -> list[str]:
    """Returns a line for each value that changed."""
    load_params(params_file)  # a faulty file is left as it is
    add_missing_params(params_file)
    document, changes = read_yaml(params_file), []
    for section, values in overlay.items():
        for key, value in values.items():
            if (old := document[section].get(key)) != value:
                changes.append(f"{section}.{key}: {old} -> {value}")
                document[section][key] = value
    write_whole(params_file, as_text(document).encode())
    return changes
