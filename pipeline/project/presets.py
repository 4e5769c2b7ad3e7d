"""Presets are overlays that are written into `params.yaml`, whose comments stay."""

from pathlib import Path

from latsum.errors import LatsumError
from latsum.pipeline.params import read_yaml
from latsum.pipeline.project.params_file import Overlay, apply_overlay

PRESETS_FOLDER = Path(__file__).parents[1] / "presets"


def preset_file(name: str) -> Path:
    presets = {file.stem: file for file in sorted(PRESETS_FOLDER.glob("*.yaml"))}
    if name not in presets:
        raise LatsumError(f"There is no preset `{name}`. Choose from: {', '.join(presets)}.")
    return presets[name]


def read_preset(name: str) -> Overlay:
    own = read_yaml(preset_file(name))
    base = read_preset(own.pop("extends")) if "extends" in own else {}
    return {key: {**base.get(key, {}), **own.get(key, {})} for key in [*base, *own]}


def apply_preset(name: str, params_file: Path) -> list[str]:
    return apply_overlay(read_preset(name), params_file)
